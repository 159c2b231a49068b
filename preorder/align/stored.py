"""Reading the stored inputs of the alignment stages."""

from pathlib import Path

from preorder.align.directions import Directions
from preorder.align.settings import Heuristic
from preorder.align.symmetrize import symmetrize
from preorder.core.orders import load_orders
from preorder.core.ragged import Ragged


def symmetrized_links(
    directions: Path, heuristic: Heuristic, order: Path | None = None, threads: int = 1
) -> Ragged:
    """Links in original source positions, from what `preorder align` made with that `order`."""
    both = Directions.load(directions)
    orders = None if order is None else load_orders(order, both.reverse)
    return symmetrize(both, heuristic, orders, threads)
