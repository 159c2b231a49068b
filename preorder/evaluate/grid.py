"""The experiment's cells, and which ones the others are compared with."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

BASELINE = "baseline"

# Rows of the table of crossings that are no system's, and the row that takes its system's name.
UNORDERED, TREE_ORACLE, PREORDERED = "none", "tree-oracle", "preordered"


class Cell(NamedTuple):
    """One way to translate one test set. Each of its tuning runs gives a translation."""

    pair: str
    system: str
    test: str
    distortion: int | None  # another tool's translation has neither
    stack: int | None

    @staticmethod
    def of(record: Mapping[str, Any]) -> Cell:
        pair, system, test, *search = (record[field] for field in Cell._fields)
        return Cell(pair, system, test, *(x if isinstance(x, int) else None for x in search))

    def sort_key(self) -> tuple:
        return self.pair, self.test, self.system != BASELINE, self


def reference_cell(cell: Cell, cells: Iterable[Cell]) -> Cell | None:
    """The baseline at its highest distortion limit and largest stack."""
    return max(_baselines(cell, cells), default=None)


def same_limit_cell(cell: Cell, cells: Iterable[Cell]) -> Cell | None:
    """The baseline at this cell's limit, with the same stack size or else its largest."""
    peers = [other for other in _baselines(cell, cells) if other.distortion == cell.distortion]
    return max(peers, key=lambda peer: (peer.stack == cell.stack, peer.stack), default=None)


def _baselines(cell: Cell, cells: Iterable[Cell]) -> list[Cell]:
    wanted = (cell.pair, BASELINE, cell.test)
    return [other for other in cells if (other.pair, other.system, other.test) == wanted]
