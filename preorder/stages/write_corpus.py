"""The `write-corpus` step."""

from pathlib import Path

from preorder.core import storage
from preorder.core.files import write_lines
from preorder.core.links import load_links, pharaoh_lines, to_reordered
from preorder.core.orders import load_orders, order_lines
from preorder.core.text import Text
from preorder.corpus.rows import load_rows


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
    kept = load_rows(rows)
    sources, targets = Text.load(source).take(kept), Text.load(target).take(kept)
    orders = load_orders(order) if order else sources.sentences.positions()
    with storage.new_folder(output, "plain-text corpus") as folder:
        write_lines(folder / "source.txt", map(" ".join, sources.permute(orders)))
        write_lines(folder / "target.txt", map(" ".join, targets))
        write_lines(folder / "links.txt", pharaoh_lines(to_reordered(load_links(links), orders)))
        write_lines(folder / "orders.txt", order_lines(orders))
        write_lines(folder / "lines.txt", map(str, kept + 1))
