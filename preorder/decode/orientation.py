"""Orientations for the lexicalized reordering model (Galley and Manning 2008), as Moses has them.

The hierarchical model compares a phrase with the largest block translated just before it, found by
shift-reduce parsing. The word-based model's block is the last phrase alone.
"""

import numpy as np

from preorder.core.compiled import inline
from preorder.decode.coverage import is_covered
from preorder.decode.records import NONE, Record
from preorder.phrases.orientation import HIERARCHICAL, LEFT, MONOTONE, RIGHT, SWAP


@inline
def backward_orientation(hypothesis: Record, span: Record) -> int:
    if span.start >= hypothesis.block_stop:
        return MONOTONE if span.start == hypothesis.block_stop else RIGHT
    return SWAP if span.stop == hypothesis.block_start else LEFT


@inline
def forward_orientation(reordering: int, hypothesis: Record, span: Record) -> int:
    if reordering != HIERARCHICAL:
        return backward_orientation(hypothesis, span)
    gap, window = hypothesis.gap, hypothesis.window
    if span.start >= hypothesis.stop:
        return RIGHT if is_covered(gap, window, hypothesis.stop) else MONOTONE
    return LEFT if is_covered(gap, window, hypothesis.start - 1) else SWAP


@inline
def certain_orientation(reordering: int, gap: int, span: Record) -> int:
    """The forward orientation that the span must get whatever follows, or NONE if that is open."""
    if reordering != HIERARCHICAL or gap < span.stop:
        return NONE
    return MONOTONE if gap == span.stop else RIGHT


@inline
def shift_reduce(
    reordering: int, hypotheses: np.ndarray, below: int, span: Record
) -> tuple[int, int, int]:
    """Push the span on a hypothesis's blocks: the new top's bounds, and the one under it."""
    start, stop = span.start, span.stop
    if reordering != HIERARCHICAL:
        return start, stop, NONE
    while below != NONE:
        top = hypotheses[below]
        if top.block_stop != start and top.block_start != stop:
            break
        start, stop, below = min(start, top.block_start), max(stop, top.block_stop), top.below
    return start, stop, below
