"""How a phrase pair lies against its neighbours in the target order, as Moses counts it.

The word-based model looks for a link at the pair's corners. The hierarchical one (Galley and
Manning 2008) also looks for a block: a consistent phrase pair of any length.
"""

import math
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import inline
from preorder.core.integers import wide
from preorder.phrases.cells import Sentence, Sheet
from preorder.phrases.extraction import (
    Box,
    empty_box,
    is_consistent,
    is_linked,
    widest_source,
    with_target,
)

MONOTONE, SWAP, LEFT, RIGHT = range(4)  # the last two are discontinuous
ORIENTATIONS = 4

NO_REORDERING, WORD_BASED, HIERARCHICAL = range(3)
REORDERINGS = {"none": NO_REORDERING, "wbe-msd": WORD_BASED, "hier-mslr": HIERARCHICAL}

_LOGS_OF_HALVES = np.log(np.arange(256).clip(min=1) / 2)  # each count has a half added


class _Blocks(NamedTuple):
    """Where the blocks that end at one target word lie, against a source span."""

    just_before: bool
    just_after: bool
    before: bool
    after: bool


@inline
def backward_orientation(sheet: Sheet, sentence: Sentence, box: Box, model: int) -> int:
    row, before, after = box.target_first - 1, box.source_first - 1, box.source_last + 1
    links = is_linked(sheet, sentence, before, row) - is_linked(sheet, sentence, after, row)
    if links == 1:
        return MONOTONE
    blocks = _blocks(sheet, sentence, box, row, model)
    if blocks.just_before:
        return MONOTONE
    if links == -1 or blocks.just_after:
        return SWAP
    return LEFT if blocks.after and not blocks.before else RIGHT


@inline
def forward_orientation(sheet: Sheet, sentence: Sentence, box: Box, model: int) -> int:
    """As in Moses, the blocks that count are those that end, not start, at the next target word."""
    row, before, after = box.target_last + 1, box.source_first - 1, box.source_last + 1
    links = is_linked(sheet, sentence, after, row) - is_linked(sheet, sentence, before, row)
    if links == 1:
        return MONOTONE
    blocks = _blocks(sheet, sentence, box, row, model)
    if blocks.just_after:
        return MONOTONE
    if links == -1 or blocks.just_before:
        return SWAP
    return LEFT if blocks.before and not blocks.after else RIGHT


@inline
def _blocks(sheet: Sheet, sentence: Sentence, box: Box, row: int, model: int) -> _Blocks:
    just_before = just_after = is_before = is_after = False
    before, after = box.source_first - 1, box.source_last + 1
    if model == HIERARCHICAL and 0 <= row < sentence.target_length:
        block = empty_box(sentence, row)
        for target in range(row, -1, -1):
            block = with_target(sheet, block, target)
            if block.source_first < after and block.source_last > before:
                break  # it overlaps the span, and so will all larger ones
            if is_consistent(sheet, block):
                leftmost, rightmost = widest_source(sheet, sentence, block)
                just_before |= block.source_last <= before <= rightmost
                just_after |= leftmost <= after <= block.source_first
                is_before |= block.source_last < before
                # As in Moses, a block that starts at the last source word is not seen.
                start = max(leftmost, after + 1)
                is_after |= start <= block.source_first and start < sentence.source_length - 1
                if just_before or just_after:
                    break  # all the blocks lie on one side, so no other can change the result
    return _Blocks(just_before, just_after, is_before, is_after)


@inline
def write_scores(counts: np.ndarray, model: int, scores: np.ndarray) -> None:
    """From backward and forward counts to the values of `lookup.orientation_score`."""
    for first in (0, ORIENTATIONS):
        total = 0
        for k in range(first, first + ORIENTATIONS):
            total += wide(counts[k])
        whole = _log_of_half(2 * total + ORIENTATIONS - (model == WORD_BASED))
        for k in range(ORIENTATIONS):
            count = wide(counts[first + k])
            if model == WORD_BASED and k >= LEFT:
                count = wide(counts[first + LEFT] + counts[first + RIGHT])
            score = _log_of_half(2 * count + 1) - whole
            scores[first + k] = 0.0 if model == NO_REORDERING else score


@inline
def _log_of_half(number: int) -> float:
    return _LOGS_OF_HALVES[number] if number < len(_LOGS_OF_HALVES) else math.log(number / 2)
