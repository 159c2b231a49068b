"""Graphs of reorderings, which are the decoder's input.

A graph is an array of arcs sorted by tail. Every path from node 0 to the last node reads each word
of the sentence once, and every arc leads to a higher node. Many graphs are stored as a `Ragged`.
"""

from pathlib import Path
from typing import Any

import numpy as np

from preorder.core import storage
from preorder.core.ragged import Ragged

ARC = np.dtype([("tail", "i4"), ("head", "i4"), ("position", "i4"), ("score", "f4")])


def chains(orders: Ragged) -> Ragged:
    """For each order, the graph whose only path it is."""
    arcs = np.zeros(len(orders.values), ARC)
    arcs["tail"] = orders.positions().values
    arcs["head"] = arcs["tail"] + 1
    arcs["position"] = orders.values
    return orders.with_values(arcs)


def save_graphs(path: Path, graphs: Ragged, details: dict[str, Any]) -> None:
    storage.save(path, "set of reordering graphs", graphs.to_arrays("arcs"), details)


def load_graphs(path: Path) -> tuple[Ragged, dict[str, Any]]:
    arrays, details = storage.load(path, "set of reordering graphs")
    return Ragged.from_arrays(arrays, "arcs"), details
