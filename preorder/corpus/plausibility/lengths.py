"""Line lengths as evidence: a line longer than its neighbours has a translation that is too."""

from collections.abc import Sequence

import numpy as np

UNIT = 40  # a standard deviation, as stored in a byte
_NEIGHBOURS = 16  # on either side
_PADDING = 5  # characters; one more or less says little of a short line
_LEAST_SPREAD = 0.05  # of log lengths; any less, as in text sorted by length, says nothing
_PERSISTENCE = (0.3, 0.8)  # over this range of autocorrelation, the line before comes to count


def relative_lengths(lines: Sequence[str]) -> np.ndarray:
    """A byte for each line: how far its log length lies from what its neighbours predict.

    So trends, such as sorting or a change of genre, show at no lag. A repeated line is no new
    evidence, and gets 0.
    """
    firsts: dict[str, int] = {}
    for index, line in enumerate(lines):
        firsts.setdefault(line.lower(), index)
    logs = np.log(np.array(list(map(len, firsts))) + _PADDING)
    deviations = logs - _local_mean(logs)
    previous = np.append(0, deviations[:-1])
    persistence = _local_mean(deviations * previous) / (_local_mean(deviations**2) + 1e-9)
    surprises = deviations - np.interp(persistence, _PERSISTENCE, (0, 1)) * previous
    spreads = np.sqrt(_local_mean(surprises**2))
    spreads[spreads < _LEAST_SPREAD] = np.inf
    relative = np.zeros(len(lines), np.int8)
    relative[list(firsts.values())] = np.rint(np.clip(surprises / spreads, -3, 3) * UNIT)
    return relative


def _local_mean(values: np.ndarray) -> np.ndarray:
    window = np.ones(2 * _NEIGHBOURS + 1)
    inner = slice(_NEIGHBOURS, -_NEIGHBOURS)
    return np.convolve(values, window)[inner] / np.convolve(np.ones(len(values)), window)[inner]


def length_correlation(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Of the columns of two arrays of `relative_lengths`; 0 where one does not vary."""
    source, target = source.astype(float), target.astype(float)
    norms = np.sqrt((source**2).sum(0) * (target**2).sum(0))
    return (source * target).sum(0) / np.maximum(norms, 1e-9)
