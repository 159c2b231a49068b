"""Merge the two directions of an alignment."""

from pathlib import Path

from preorder.align.directions import Directions
from preorder.align.settings import Heuristic
from preorder.align.symmetrize import symmetrize
from preorder.core.links import save_links
from preorder.core.orders import load_orders
from preorder.core.parallel import usable_threads
from preorder.core.scratch import folder_beside


def run(
    directions: Path,
    *,
    output: Path,
    order: Path | None = None,
    heuristic: Heuristic = "grow-diag-final-and",
    threads: int | None = None,
) -> None:
    """Merge the two directions of an alignment into links between original positions.

    Parameters
    ----------
    directions
        The output of `preorder align`.
    output
        The folder to store the links in.
    order
        The word order that `preorder align` was given, if any.
    heuristic
        Which links to keep, from `intersect` (fewest and surest) to `union`.
    threads
        How many threads to use at most.
    """
    both = Directions.load(directions)
    orders = load_orders(order, both.reverse, read_only=True) if order else None
    links = symmetrize(both, heuristic, orders, usable_threads(threads), folder_beside(output))
    save_links(output, links)
