"""What an aligner finds: for each word on either side, at most one word of the other side."""

from pathlib import Path
from typing import NamedTuple

from preorder.core import storage
from preorder.core.ragged import Ragged

UNALIGNED = -1


class Directions(NamedTuple):
    """Int16 positions or `UNALIGNED`, with source sentences in the order that the aligner saw."""

    forward: Ragged  # the source position of each target word
    reverse: Ragged  # the target position of each source word

    def take(self, rows: range) -> "Directions":
        return Directions(self.forward.take(rows), self.reverse.take(rows))

    def save(self, path: Path) -> None:
        arrays = self.forward.to_arrays("forward") | self.reverse.to_arrays("reverse")
        storage.save(path, "two-way alignment", arrays)

    @staticmethod
    def load(path: Path) -> "Directions":
        arrays = storage.load(path, "two-way alignment").arrays
        return Directions(*(Ragged.from_arrays(arrays, name) for name in Directions._fields))
