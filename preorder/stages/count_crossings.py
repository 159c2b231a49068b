"""The `count-crossings` step."""

from pathlib import Path

from preorder.core.blocks import fetch
from preorder.core.files import write_json
from preorder.core.links import load_links
from preorder.core.orders import load_orders
from preorder.evaluate.grid import PREORDERED
from preorder.reorder.crossings import held_out_rows
from preorder.reorder.judging import crossing_rows
from preorder.reorder.stored import StoredSource


def run(
    source: Path,
    links: Path,
    *,
    output: Path,
    order: Path | None = None,
    trees: Path | None = None,
    rows: Path | None = None,
) -> None:
    """Count crossing links on the training pairs that no preorderer has learnt from.

    Parameters
    ----------
    source
        The prepared source text.
    links
        The alignment to judge by. One made after preordering flatters its preorderer.
    output
        The JSON file to write.
    order
        A system's orders, from `reorder-corpus`.
    trees
        The parsed source, to count the best order that the trees allow too.
    rows
        The rows of the parsed text that cleaning kept.
    """
    whole = StoredSource(source, trees, rows)
    held_out = held_out_rows(len(whole))
    orders = {PREORDERED: fetch(load_orders(order, read_only=True), held_out)} if order else {}
    its_links = fetch(load_links(links, read_only=True), held_out)
    counts = crossing_rows(whole.fetch(held_out), its_links, orders)
    write_json(output, [{"data": "held-out", **row} for row in counts])
