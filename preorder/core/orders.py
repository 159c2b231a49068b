"""Stored word orders: a `Ragged` whose rows list a sentence's positions in their new order."""

from pathlib import Path

from preorder.core import storage
from preorder.core.ragged import Ragged


def save_orders(path: Path, orders: Ragged) -> None:
    storage.save(path, "word order", orders.to_arrays("orders"))


def load_orders(path: Path) -> Ragged:
    return Ragged.from_arrays(storage.load(path, "word order").arrays, "orders")
