"""Steps' outputs under the names that the results give them.

The outputs hold no names themselves, so that systems and pairs can share them.
"""

from pathlib import Path

from preorder.core.settings import Settings
from preorder.evaluate.grid import Cell


class Trial(Settings):
    """One translation of one test set."""

    pair: str
    system: str
    test: str
    distortion: int | None
    stack: int | None
    run: int
    order: str | None
    """Its row in the table of crossings, if the system translates from one order."""
    translation: Path
    scores: Path

    @property
    def cell(self) -> Cell:
        return Cell.of(vars(self))


class Labelled(Settings):
    pair: str
    name: str
    path: Path
