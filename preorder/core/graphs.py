"""Graphs of reorderings, which are the decoder's input.

A graph is an array of arcs sorted by tail. Every path from node 0 to the last node reads each word
of the sentence once, and every arc leads to a higher node.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from preorder.core import storage
from preorder.core.constraints import Constraints, take_constraints
from preorder.core.ragged import Ragged
from preorder.core.text import Text

ARC = np.dtype(
    [
        ("tail", "i4"),
        ("head", "i4"),
        ("position", "i4"),
        ("score", "f4"),  # its share of a path's log probability, up to a constant
        ("detour", "i4"),  # not 0 if it leaves the main path; for a pattern, its row number from 1
    ]
)

_KIND = "set of reordering graphs"


class Graphs(NamedTuple):
    arcs: Ragged  # a row for each sentence
    tags: Text | None = None  # of the words in their original order, if a model reads them
    constraints: Mapping[int, Constraints] = {}  # by row; every path keeps to them. Not stored.

    def take(self, rows: np.ndarray | range) -> Graphs:
        tags = None if self.tags is None else self.tags.take(rows)
        return Graphs(self.arcs.take(rows), tags, take_constraints(self.constraints, rows))

    def save(self, path: Path, details: dict[str, Any]) -> None:
        tags = {} if self.tags is None else self.tags.to_arrays("tags")
        storage.save(path, _KIND, self.arcs.to_arrays("arcs") | tags, details)

    @staticmethod
    def load(path: Path) -> tuple[Graphs, dict[str, Any]]:
        arrays, details = storage.load(path, _KIND)
        tags = Text.from_arrays(arrays, "tags") if "tags" in arrays else None
        return Graphs(Ragged.from_arrays(arrays, "arcs"), tags), details


def chains(orders: Ragged) -> Ragged:
    """For each order, the arcs of the graph whose only path it is."""
    arcs = np.zeros(len(orders.values), ARC)
    arcs["tail"] = orders.positions().values
    arcs["head"] = arcs["tail"] + 1
    arcs["position"] = orders.values
    return orders.with_values(arcs)
