"""Reading the stored inputs of the alignment stages."""

from pathlib import Path

import numpy as np

from preorder.align.directions import Directions
from preorder.align.settings import Heuristic
from preorder.align.symmetrize import symmetrize
from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.ragged import Ragged


def load_orders(path: Path, sentences: Ragged) -> Ragged:
    """Load a permutation of each of these sentences."""
    orders = Ragged.from_arrays(storage.load(path, "word order").arrays, "orders")
    if not np.array_equal(orders.offsets, sentences.offsets):
        raise PreorderError(f"{path} is the word order of another text: the lengths differ")
    return orders


def symmetrized_links(
    directions: Path, heuristic: Heuristic, order: Path | None = None, threads: int = 1
) -> Ragged:
    """Links in original source positions, from what `preorder align` made with that `order`."""
    both = Directions.load(directions)
    orders = None if order is None else load_orders(order, both.reverse)
    return symmetrize(both, heuristic, orders, threads)
