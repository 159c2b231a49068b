"""Pairing lines by length: a line that is longer than its neighbours has a translation that is."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from preorder.corpus.plausibility.stretches import best_runs

MAX_LAG = 20  # lines
_LAGS = [*range(MAX_LAG + 1), *range(-MAX_LAG, 0), None]  # the columns of `_scores`
_NEIGHBOURS = 16  # on either side
_LEAST_SPREAD = 0.05  # of log lengths; any less, as in text sorted by length, is not magnified
_UNIT = 40  # a standard deviation, as stored in a byte
_WORST_SCORE = -3.0  # of one line, so that a few free translations decide nothing
_IN_STEP_BONUS = 0.02  # a line; it settles ties in text that repeats itself
# In nats, as the scores are. A slip costs most, since one of many lags may fit by chance.
_ENTRY_COSTS = np.array([15.0 if lag else 7.0 for lag in _LAGS])
_BLOCKS = 4096  # at most, in the search over a whole corpus
_WINDOW = 64  # lines for one estimate of the correlation


class Run(NamedTuple):
    lines: range
    lag: int | None  # source line i goes with target line i + lag; None if no lag fits


def relative_lengths(lengths: Sequence[int]) -> np.ndarray:
    """A byte for each line: how far its log length lies from those around it.

    Only neighbours count, so trends such as sorting, or a change of genre, show at no lag.
    """

    def around(values: np.ndarray) -> np.ndarray:
        return np.convolve(values, np.ones(2 * _NEIGHBOURS + 1))[_NEIGHBOURS:-_NEIGHBOURS]

    logs = np.log(np.array(lengths) + 5.0)  # a character more or less says little of a short line
    counts = around(np.ones(len(logs)))
    means = around(logs) / counts
    spreads = np.sqrt(np.maximum(around(logs**2) / counts - means**2, _LEAST_SPREAD**2))
    return np.rint(np.clip((logs - means) / spreads, -3, 3) * _UNIT).astype(np.int8)


def runs_by_lag(source: np.ndarray, target: np.ndarray) -> list[Run]:
    """Cut a corpus into the runs that best explain its sides' `relative_lengths`."""
    count = len(source)
    correlation = _usual_correlation(source, target)
    block = -(-count // _BLOCKS)

    def scores(start: int, stop: int) -> np.ndarray:
        return _scores(*_side_by_side(source, target, start, stop), correlation)

    piece = block * -(-_BLOCKS // block)
    pieces = (scores(start, start + piece) for start in range(0, count, piece))
    blocks = np.vstack([np.add.reduceat(rows, range(0, len(rows), block)) for rows in pieces])
    runs = list(best_runs(blocks, _ENTRY_COSTS))
    cuts = [0]
    for (before, _), (after, run) in pairwise(runs):
        start = max((run.start - 1) * block, cuts[-1])
        near = scores(start, (run.start + 1) * block)
        cuts.append(start + 1 + int(np.cumsum(near[:-1, before] - near[:-1, after]).argmax()))
    return [
        Run(range(*ends), _LAGS[column])
        for ends, (column, _) in zip(pairwise([*cuts, count]), runs, strict=True)
    ]


def length_correlation(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Of the columns of two arrays of `relative_lengths`; 0 where one does not vary."""
    source, target = source.astype(float), target.astype(float)
    norms = np.sqrt((source**2).sum(0) * (target**2).sum(0))
    return (source * target).sum(0) / np.maximum(norms, 1e-9)


def _side_by_side(
    source: np.ndarray, target: np.ndarray, start: int, stop: int
) -> tuple[np.ndarray, np.ndarray]:
    """A column of source lengths, and one of target lengths at each lag. The ends wrap."""
    stop = min(stop, len(source))
    near = target.take(np.arange(start - MAX_LAG, stop + MAX_LAG), mode="wrap")
    lagged = np.roll(sliding_window_view(near, 2 * MAX_LAG + 1), -MAX_LAG, axis=1)
    return source[start:stop, None] / np.float32(_UNIT), lagged / np.float32(_UNIT)


def _usual_correlation(source: np.ndarray, target: np.ndarray) -> float:
    """How closely the lengths of this corpus's translations agree, at whichever lag they lie."""
    starts = range(0, len(source), max(_WINDOW, len(source) // 100))
    best = [
        length_correlation(*_side_by_side(source, target, start, start + _WINDOW)).max()
        for start in starts
    ]
    return float(np.clip(np.median(best), 0.5, 0.9))


def _scores(source: np.ndarray, lagged: np.ndarray, correlation: float) -> np.ndarray:
    """Log odds that lengths are normal with this correlation, and not independent."""
    variance = 1 - correlation**2
    surprise = (lagged - correlation * source) ** 2 / variance - lagged**2
    scores = np.maximum(-(surprise + float(np.log(variance))) / 2, _WORST_SCORE)
    scores[:, 0] += _IN_STEP_BONUS
    return np.pad(scores, ((0, 0), (0, 1)))
