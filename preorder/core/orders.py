"""Stored word orders: a `Ragged` whose rows list a sentence's positions in their new order."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.blocks import save_in_blocks
from preorder.core.errors import PreorderError
from preorder.core.ragged import Ragged


def save_orders(path: Path, orders: Ragged) -> None:
    save_in_blocks(path, "word order", orders.to_arrays("orders"))


def load_orders(path: Path, sentences: Ragged | None = None, read_only: bool = False) -> Ragged:
    """With `sentences`, refuse orders that were made for another text."""
    orders = Ragged.from_arrays(storage.load(path, "word order", read_only).arrays, "orders")
    if sentences is not None and not np.array_equal(orders.offsets, sentences.offsets):
        raise PreorderError(f"{path} is the word order of another text: the lengths differ")
    return orders


def order_lines(orders: Ragged) -> Iterator[str]:
    return (" ".join(map(str, orders.row(row).tolist())) for row in range(orders.row_count))
