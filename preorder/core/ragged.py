"""Rows of unequal length in two flat arrays: the shape of sentences, links and permutations."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np


class Ragged(NamedTuple):
    """Row `i` is `values[offsets[i]:offsets[i + 1]]`. Kernels take this tuple as it is."""

    values: np.ndarray
    offsets: np.ndarray  # int64, from 0, one more than there are rows

    @staticmethod
    def from_rows(rows: Iterable[Sequence[int]], dtype: type = np.int32) -> Ragged:
        lengths: list[int] = []

        def measured(row: Sequence[int]) -> Sequence[int]:
            lengths.append(len(row))
            return row

        values: np.ndarray = np.fromiter(chain.from_iterable(map(measured, rows)), dtype)
        return Ragged.from_lengths(values, np.array(lengths, np.int64))

    @staticmethod
    def from_lengths(values: np.ndarray, lengths: np.ndarray) -> Ragged:
        offsets = np.zeros(len(lengths) + 1, np.int64)
        np.add.accumulate(lengths, dtype=np.int64, out=offsets[1:])
        return Ragged(values, offsets)

    @staticmethod
    def concatenate(parts: Sequence[Ragged]) -> Ragged:
        return Ragged.from_lengths(
            np.concatenate([part.values for part in parts]),
            np.concatenate([part.lengths for part in parts]),
        )

    @staticmethod
    def from_arrays(arrays: Mapping[str, np.ndarray], name: str) -> Ragged:
        return Ragged(arrays[name], arrays[f"{name}_offsets"])

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        """Name the two arrays for `storage.save`."""
        return {name: self.values, f"{name}_offsets": self.offsets}

    @property
    def row_count(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return self.offsets[1:] - self.offsets[:-1]

    def row(self, index: int) -> np.ndarray:
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    def to_lists(self) -> list[list]:
        values, offsets = self.values.tolist(), self.offsets.tolist()
        return [values[start:stop] for start, stop in pairwise(offsets)]

    def with_values(self, values: np.ndarray) -> Ragged:
        return Ragged(values, self.offsets)

    def filled(self) -> np.ndarray:
        """[row, place]: whether the row reaches so far."""
        return np.arange(self.lengths.max(initial=0)) < self.lengths[:, None]

    def padded(self, filler: float) -> np.ndarray:
        """A rectangle of the rows."""
        filled = self.filled()
        rows = np.full(filled.shape + self.values.shape[1:], filler, self.values.dtype)
        rows[filled] = self.values
        return rows

    def row_starts(self) -> np.ndarray:
        """For each value, the offset of its row."""
        return np.repeat(self.offsets[:-1], self.lengths)

    def positions(self) -> Ragged:
        """Each value's place in its row: for sentences, the order that changes nothing."""
        return self.with_values((np.arange(len(self.values)) - self.row_starts()).astype(np.int32))

    def take(self, rows: np.ndarray | range) -> Ragged:
        """The given rows. A range of adjacent rows copies no values."""
        if isinstance(rows, range) and rows.step == 1:
            offsets = self.offsets[rows.start : rows.stop + 1]
            return Ragged(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])
        rows = np.asarray(rows, np.int64)
        starts = self.offsets[rows]
        taken = Ragged.from_lengths(self.values, self.offsets[rows + 1] - starts)
        shifts = np.repeat(starts - taken.offsets[:-1], taken.lengths)
        return taken.with_values(self.values[np.arange(len(shifts)) + shifts])

    def permute(self, orders: Ragged) -> Ragged:
        """Rearrange each row. An order lists old positions in their new order."""
        return self.with_values(self.values[self.row_starts() + orders.values])
