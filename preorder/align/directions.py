"""What an aligner finds: for each word on either side, at most one word of the other side."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from preorder.core import storage
from preorder.core.blocks import RowFile, fetch, save_in_blocks
from preorder.core.ragged import Ragged

UNALIGNED = -1


class Directions(NamedTuple):
    """Int16 positions or `UNALIGNED`, with source sentences in the order that the aligner saw."""

    forward: Ragged  # the source position of each target word
    reverse: Ragged  # the target position of each source word

    @staticmethod
    def spill(parts: Iterable[Directions], folder: Path | None) -> Directions:
        """Join them in scratch files."""
        forward, reverse = RowFile(folder), RowFile(folder)
        for part in parts:
            forward.append(part.forward)
            reverse.append(part.reverse)
        return Directions(forward.mapped(), reverse.mapped())

    def take(self, rows: range) -> Directions:
        return Directions(fetch(self.forward, rows), fetch(self.reverse, rows))

    def save(self, path: Path) -> None:
        arrays = self.forward.to_arrays("forward") | self.reverse.to_arrays("reverse")
        save_in_blocks(path, "two-way alignment", arrays)

    @staticmethod
    def load(path: Path) -> Directions:
        arrays = storage.load(path, "two-way alignment", read_only=True).arrays
        return Directions(*(Ragged.from_arrays(arrays, name) for name in Directions._fields))
