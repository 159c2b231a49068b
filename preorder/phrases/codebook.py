"""Numbering distinct sequences of integers: phrases, link sets and rows of scores."""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.ragged import Ragged

_EMPTY = -1
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Spans(NamedTuple):
    """Sequence `i` is `values[starts[i]:starts[i] + lengths[i]]`. Spans may overlap."""

    values: np.ndarray  # all three are int32
    starts: np.ndarray
    lengths: np.ndarray

    @staticmethod
    def of(values: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> Spans:
        return Spans(values, starts.astype(np.int32), lengths.astype(np.int32))

    @staticmethod
    def of_ragged(rows: Ragged) -> Spans:
        return Spans.of(rows.values, rows.offsets[:-1], rows.lengths)

    @staticmethod
    def of_matrix(matrix: np.ndarray) -> Spans:
        """The rows of a matrix of 32-bit numbers, by their bits."""
        count, width = matrix.shape
        starts = np.arange(0, matrix.size, width, dtype=np.int32)
        return Spans(matrix.ravel().view(np.int32), starts, np.full(count, width, np.int32))

    def take(self, rows: np.ndarray) -> Spans:
        return Spans(self.values, self.starts.take(rows), self.lengths.take(rows))


class Codebook:
    """Gives each distinct sequence a code, counting from 0 in order of first appearance."""

    def __init__(self) -> None:
        self._slots = np.empty(0, np.int32)
        self._store = Ragged(np.empty(0, np.int32), np.zeros(1, np.int64))  # with room to spare
        self._size = 0

    @property
    def entries(self) -> Ragged:
        """The sequences, by code."""
        return self._store.take(range(self._size))

    def encode(self, spans: Spans) -> np.ndarray:
        self._reserve(len(spans.starts), int(spans.lengths.sum()))
        return self._insert(spans)

    def _insert(self, spans: Spans) -> np.ndarray:
        codes = np.empty(len(spans.starts), np.int32)
        self._size = _encode(self._slots, self._store, self._size, spans, codes)
        return codes

    def _reserve(self, rows: int, values: int) -> None:
        known = self.entries
        rows += self._size + 1
        values += len(known.values)
        if rows > len(self._store.offsets) or values > len(self._store.values):
            self._slots = np.full(1 << (2 * rows).bit_length(), _EMPTY, np.int32)
            offsets = np.zeros(len(self._slots) * 3 // 4, np.int64)
            self._store = Ragged(np.empty(2 * values, np.int32), offsets)
            self._size = 0
            self._insert(Spans.of_ragged(known))


def number_distinct(spans: Spans) -> np.ndarray:
    """Equal sequences get equal numbers, counting from 0 in order of first appearance."""
    return Codebook().encode(spans)


def first_appearances(codes: np.ndarray) -> np.ndarray:
    """Where each number of `number_distinct` first appears."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


@hot
def _encode(slots: np.ndarray, store: Ragged, size: int, spans: Spans, codes: np.ndarray) -> int:
    """Linear probing over a power of two of slots. Returns the new number of entries."""
    for row in range(len(codes)):
        start, length = spans.starts[row], spans.lengths[row]
        slot = _hash(spans.values, start, length) & (len(slots) - 1)
        while slots[slot] != _EMPTY and not _equal(store, slots[slot], spans.values, start, length):
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] == _EMPTY:
            slots[slot] = size
            for i in range(length):
                store.values[store.offsets[size] + i] = spans.values[start + i]
            store.offsets[size + 1] = store.offsets[size] + length
            size += 1
        codes[row] = slots[slot]
    return size


@inline
def _hash(values: np.ndarray, start: int, length: int) -> np.int64:
    state = np.uint64(length) * _MIXER
    for i in range(start, start + length):
        state = (state ^ np.uint64(values[i])) * _MIXER
        state ^= state >> np.uint64(32)
    return np.int64(state)


@inline
def _equal(store: Ragged, code: int, values: np.ndarray, start: int, length: int) -> bool:
    offset = store.offsets[code]
    if store.offsets[code + 1] - offset != length:
        return False
    same = 0
    while same < length and store.values[offset + same] == values[start + same]:
        same += 1
    return same == length
