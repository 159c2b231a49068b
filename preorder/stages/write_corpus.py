"""The `write-corpus` step."""

from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

from preorder.core import storage
from preorder.core.blocks import fetch
from preorder.core.files import write_lines
from preorder.core.links import load_links, pharaoh_lines, to_reordered
from preorder.core.orders import load_orders, order_lines
from preorder.core.parallel import chunks
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.corpus.rows import load_rows

_PAIRS_AT_ONCE = 20_000


def run(
    source: Path, target: Path, rows: Path, links: Path, *, output: Path, order: Path | None = None
) -> None:
    """Write the preordered training corpus and its links as plain text, for other toolkits.

    Parameters
    ----------
    source
        The source side, from `tokenize`.
    target
        The target side, from `tokenize`.
    rows
        The rows that cleaning kept.
    links
        The alignment, in the source's original positions.
    output
        The folder to make, with source.txt, target.txt, links.txt, orders.txt and lines.txt.
    order
        The source's orders, from `reorder-corpus`.
    """
    kept, all_links = load_rows(rows), load_links(links, read_only=True)
    sources, targets = Text.load(source, read_only=True), Text.load(target, read_only=True)
    all_orders = load_orders(order, read_only=True) if order else None

    def orders(part: range) -> Ragged:
        if all_orders is None:
            return fetch(sources.sentences, kept[part]).positions()
        return fetch(all_orders, part)

    files: dict[str, Callable[[range], Iterable[str]]] = {
        "source": lambda part: map(" ".join, sources.fetch(kept[part]).permute(orders(part))),
        "target": lambda part: map(" ".join, targets.fetch(kept[part])),
        "links": lambda part: pharaoh_lines(to_reordered(fetch(all_links, part), orders(part))),
        "orders": lambda part: order_lines(orders(part)),
        "lines": lambda part: map(str, kept[part] + 1),
    }
    with storage.new_folder(output, "plain-text corpus") as folder:
        for name, lines in files.items():
            parts = map(lines, chunks(len(kept), _PAIRS_AT_ONCE))
            write_lines(folder / f"{name}.txt", chain.from_iterable(parts))
