"""How a phrase pair lies against its neighbours in the target order, as Moses counts it.

The word-based model looks for a link at the pair's corners. The hierarchical one (Galley and
Manning 2008) also looks for a block: a consistent phrase pair of any length.
"""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import inline
from preorder.phrases.settings import Reordering

MONOTONE, SWAP, LEFT, RIGHT = range(4)  # the last two are discontinuous
ORIENTATIONS = 4
ADDED_COUNT = 0.5

# Marks on a sentence pair's grid of (target, source) positions. The grid has a margin of one
# cell, so position -1 is its last row or column. A block is marked in the row of its last word.
LINK, BLOCK_FIRST, BLOCK_LAST = 1, 2, 4


class Box(NamedTuple):
    """A source and a target span, with both ends included."""

    source_first: int
    source_last: int
    target_first: int
    target_last: int


@inline
def backward_orientation(grid: np.ndarray, source_length: int, box: Box) -> int:
    row, before, after = box.target_first - 1, box.source_first - 1, box.source_last + 1
    links = (grid[row, before] & LINK) - (grid[row, after] & LINK)
    if links == 1 or grid[row, before] & BLOCK_LAST:
        return MONOTONE
    if links == -1 or grid[row, after] & BLOCK_FIRST:
        return SWAP
    if _block_before(grid, row, before):
        return RIGHT
    return LEFT if _block_after(grid, row, after, source_length) else RIGHT


@inline
def forward_orientation(grid: np.ndarray, source_length: int, box: Box) -> int:
    """As in Moses, the blocks that count are those that end, not start, at the next target word."""
    row, before, after = box.target_last + 1, box.source_first - 1, box.source_last + 1
    links = (grid[row, after] & LINK) - (grid[row, before] & LINK)
    if links == 1 or grid[row, after] & BLOCK_FIRST:
        return MONOTONE
    if links == -1 or grid[row, before] & BLOCK_LAST:
        return SWAP
    if _block_after(grid, row, after, source_length):
        return RIGHT
    return LEFT if _block_before(grid, row, before) else RIGHT


@inline
def _block_before(grid: np.ndarray, row: int, source: int) -> bool:
    source -= 1
    while source >= 0 and not grid[row, source] & BLOCK_LAST:
        source -= 1
    return source >= 0


@inline
def _block_after(grid: np.ndarray, row: int, source: int, source_length: int) -> bool:
    """As in Moses, a block that starts at the last source word is not seen."""
    source += 1
    while source < source_length - 1 and not grid[row, source] & BLOCK_FIRST:
        source += 1
    return source < source_length - 1


def orientation_scores(counts: np.ndarray, model: Reordering) -> np.ndarray:
    """Turn rows of backward and forward counts into rows of `lookup.orientation_score`."""
    if model == "none":
        return np.zeros(counts.shape, np.float32)
    counts = counts.reshape(-1, ORIENTATIONS).astype(np.float64)
    totals = counts.sum(axis=1, keepdims=True) + ORIENTATIONS * ADDED_COUNT
    if model == "wbe-msd":
        counts[:, LEFT] = counts[:, RIGHT] = counts[:, LEFT] + counts[:, RIGHT]
        totals -= ADDED_COUNT
    return np.log((counts + ADDED_COUNT) / totals).astype(np.float32).reshape(-1, 2 * ORIENTATIONS)
