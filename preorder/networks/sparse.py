"""The product of a matrix and a vector that is mostly zero, summed in a fixed order."""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import inline
from preorder.networks.lanes import LANES, aligned, load, spread, store

_AT_ONCE = 4 * LANES  # outputs; their sums fill half the registers


class Entries(NamedTuple):
    """Those of a vector that are not zero."""

    places: np.ndarray  # int64
    values: np.ndarray  # float32

    @staticmethod
    def room(count: int) -> Entries:
        return Entries(np.empty(count, np.int64), np.empty(count, np.float32))


def padded(weights: np.ndarray, filling: float = 0) -> np.ndarray:
    """With as many outputs along its last axis as `add_product` needs."""
    padding = [(0, 0)] * (weights.ndim - 1) + [(0, -weights.shape[-1] % _AT_ONCE)]
    return aligned(np.pad(weights, padding, constant_values=filling))


@inline
def append_positive(entries: Entries, count: int, vector: np.ndarray) -> int:
    """Add a vector's positive entries after the first `count`, and return the new count."""
    for place in range(len(vector)):
        at = np.uint64(count)
        entries.places[at], entries.values[at] = place, vector[place]  # kept without a branch
        count += vector[place] > 0
    return count


@inline
def add_product(
    totals: np.ndarray, scale: np.float32, entries: Entries, which: range, weights: np.ndarray
) -> None:
    """`totals += scale * (vector @ weights)`, for the vector that has those of the entries."""
    for start in range(0, len(totals), _AT_ONCE):
        a = b = c = d = spread(np.float32(0))
        for entry in which:
            value = spread(entries.values[np.uint64(entry)])
            at = entries.places[np.uint64(entry)] * len(totals) + start
            a = a + value * load(weights, at)
            b = b + value * load(weights, at + LANES)
            c = c + value * load(weights, at + 2 * LANES)
            d = d + value * load(weights, at + 3 * LANES)
        for part, sums in enumerate((a, b, c, d)):
            at = start + part * LANES
            store(totals, at, load(totals, at) + spread(scale) * sums)
