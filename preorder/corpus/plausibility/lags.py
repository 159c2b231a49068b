"""Finding by their lengths which target line each source line goes with."""

from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from preorder.corpus.plausibility.lengths import UNIT, length_correlation
from preorder.corpus.plausibility.stretches import best_runs

_NEAR = 20  # lines; each lag up to this is tried at every line
_FAR = 10_000  # and up to this where none of those fits
_FAR_SIGMAS = 7  # the best of all those lags reaches about 4 by chance
_LAGS = [*range(_NEAR + 1), *range(-_NEAR, 0), None]  # the columns of `_scores`
# In nats, as the scores are. A slip costs most, since one of many lags may fit by chance.
_ENTRY_COSTS = np.array([15.0 if lag else 7.0 for lag in _LAGS])
_WORST_SCORE = -3.0  # of one line, so that a few free translations decide nothing
_IN_STEP_BONUS = 0.02  # a line; it settles ties where lengths say little
_PROBE = 1000  # lines at the start of a run, on which its lag is sought or confirmed
_SLIP_CORRELATION = 0.3
_BLOCKS = 4096  # at most, in the search over a whole corpus
_WINDOW = 64  # lines for one estimate of the correlation


class Run(NamedTuple):
    lines: range
    lag: int | None  # source line i goes with target line i + lag; None if no lag fits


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
    stretches = starmap(range, pairwise([*cuts, count]))
    return [
        Run(lines, _confirmed_lag(source, target, lines, _LAGS[column]))
        for lines, (column, _) in zip(stretches, runs, strict=True)
    ]


def _confirmed_lag(
    source: np.ndarray, target: np.ndarray, lines: range, lag: int | None
) -> int | None:
    """A slip must show in the steps from line to line, and not just in waves, as sorting makes."""
    if lag is None:
        lag = _far_lag(source, target, lines)
    if not lag:
        return lag
    probe = np.array(lines[:_PROBE])
    sides = source[probe], target.take(probe + lag, mode="wrap")
    steps = (np.diff(side.astype(float)) for side in sides)
    return lag if length_correlation(*steps) >= _SLIP_CORRELATION else None


def _far_lag(source: np.ndarray, target: np.ndarray, lines: range) -> int | None:
    probe = source[lines.start : lines.stop][:_PROBE]
    first = max(0, lines.start - _FAR)
    searched = target[first : lines.start + _FAR + len(probe)]
    # Signs, so that a few outliers on each side cannot make a match.
    sigmas = np.correlate(np.sign(searched) * 1.0, np.sign(probe), "full") / np.sqrt(len(probe))
    lag = first + int(sigmas.argmax()) - (len(probe) - 1) - lines.start
    return lag if sigmas.max() >= _FAR_SIGMAS and abs(lag) > _NEAR else None


def _side_by_side(
    source: np.ndarray, target: np.ndarray, start: int, stop: int
) -> tuple[np.ndarray, np.ndarray]:
    """A column of source lengths, and one of target lengths at each lag. The ends wrap."""
    stop = min(stop, len(source))
    near = target.take(np.arange(start - _NEAR, stop + _NEAR), mode="wrap")
    lagged = np.roll(sliding_window_view(near, 2 * _NEAR + 1), -_NEAR, axis=1)
    return source[start:stop, None] / np.float32(UNIT), lagged / np.float32(UNIT)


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
    scores[(source == 0) | (lagged == 0)] = 0
    scores[:, 0] += _IN_STEP_BONUS
    return np.pad(scores, ((0, 0), (0, 1)))
