"""Och's exact line search.

Along a direction in weight space, each translation's score is a line. A sentence's best translation
changes only at the corners of their upper envelope, so BLEU is constant between those.
"""

import numpy as np

from preorder.core.compiled import inline, kernel, subroutine
from preorder.decode.records import record
from preorder.tune.bleu import STATISTIC_COUNT, bleu

_CORNER = record(step="f8", before="i4", after="i4")

# Corners closer than this are one corner, set apart only by rounding.
_NARROWEST = 1e-7


@kernel
def line_search(
    scores: np.ndarray,
    slopes: np.ndarray,
    offsets: np.ndarray,
    statistics: np.ndarray,
    low: float,
    high: float,
) -> tuple[float, float]:
    """The best step between `low` and `high`, and its BLEU.

    Sentence `i` has the translations `offsets[i]:offsets[i + 1]`. The step lies in the middle of
    the best interval, and among equally good ones in that nearest to 0.
    """
    corners = np.empty(len(scores), _CORNER)
    rivals = np.empty(len(scores), np.int32)
    totals = np.zeros(STATISTIC_COUNT, np.int64)
    count = 0
    for sentence in range(len(offsets) - 1):
        first, stop = offsets[sentence], offsets[sentence + 1]
        leader, count = _envelope(scores, slopes, first, stop, low, high, rivals, corners, count)
        for k in range(STATISTIC_COUNT):
            totals[k] += statistics[leader, k]

    steps = np.empty(count)
    for index in range(count):
        steps[index] = corners[index].step
    return _sweep(corners, np.argsort(steps), statistics, totals, low, high)


@subroutine
def _envelope(
    scores: np.ndarray,
    slopes: np.ndarray,
    first: int,
    stop: int,
    low: float,
    high: float,
    rivals: np.ndarray,
    corners: np.ndarray,
    count: int,
) -> tuple[int, int]:
    """Append one sentence's corners. Returns its best translation at `low`, and the new count."""
    left, right, left_score, right_score = first, first, -np.inf, -np.inf
    for line in range(first, stop):
        at_low, at_high = scores[line] + low * slopes[line], scores[line] + high * slopes[line]
        if at_low > left_score:
            left, left_score = line, at_low
        if at_high > right_score:
            right, right_score = line, at_high
    if slopes[right] <= slopes[left]:
        return left, count

    # Any other line of the envelope passes above the point where these two meet.
    meeting = _crossing(scores, slopes, left, right)
    height = scores[left] + meeting * slopes[left]
    rivals[0], rival_count = right, 1
    for line in range(first, stop):
        if scores[line] + meeting * slopes[line] > height:
            rivals[rival_count] = line
            rival_count += 1

    leader, step = left, low
    while slopes[leader] < slopes[right]:
        successor, nearest = right, _crossing(scores, slopes, leader, right)
        for line in rivals[:rival_count]:
            if slopes[line] > slopes[leader]:
                crossing = _crossing(scores, slopes, leader, line)
                if crossing < nearest:
                    successor, nearest = line, crossing
        step = min(max(step, nearest), high)
        corners[count].step, corners[count].before, corners[count].after = step, leader, successor
        leader, count = successor, count + 1
    return left, count


@inline
def _crossing(scores: np.ndarray, slopes: np.ndarray, flatter: int, steeper: int) -> float:
    return (scores[flatter] - scores[steeper]) / (np.float64(slopes[steeper]) - slopes[flatter])


@subroutine
def _sweep(
    corners: np.ndarray,
    by_step: np.ndarray,
    statistics: np.ndarray,
    totals: np.ndarray,
    low: float,
    high: float,
) -> tuple[float, float]:
    best_step, best_bleu = 0.0, -1.0
    for passed in range(len(by_step) + 1):
        until = corners[by_step[passed]].step if passed < len(by_step) else high
        if until - low > _NARROWEST:
            step, value = (low + until) / 2, bleu(totals)
            if value > best_bleu or (value == best_bleu and abs(step) < abs(best_step)):
                best_step, best_bleu = step, value
        if passed < len(by_step):
            corner = corners[by_step[passed]]
            for k in range(STATISTIC_COUNT):
                totals[k] += statistics[corner.after, k] - statistics[corner.before, k]
        low = until
    return best_step, best_bleu
