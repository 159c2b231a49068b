"""Finding the transliterations among linked words, with no examples (Sajjad et al. 2012).

A pair is either written letter by letter, each step taking a letter from one word or from both, or
its words are drawn apart from each other. EM fits the steps and the mixture together.
"""

from collections.abc import Sequence

import numpy as np

from preorder.core.compiled import hot
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.unknown.shapes import LONGEST_WORD

_ROUNDS = 12
_GAP = 0  # in place of a letter, for a step that takes none from that word
_ODDS = 9.0  # from which a pair is taken for a transliteration
_LEAST_COUNT = 1e-3


def mine(pairs: Sequence[tuple[str, str]]) -> dict[int, list[str]]:
    """For each row that is a transliteration, what each of its source's letters became."""
    sources, targets = (Text.from_tokens(side).sentences for side in zip(*pairs, strict=True))
    sources, targets = (each.with_values(each.values + 1) for each in (sources, targets))
    apart = _drawn(sources) * _drawn(targets)
    steps = np.ones((sources.values.max() + 1, targets.values.max() + 1))
    steps, prior = steps / steps.size, 0.5
    odds, sizes = np.empty(len(pairs)), np.empty_like(sources.values)
    grids = np.empty((2, LONGEST_WORD + 2, LONGEST_WORD + 2))  # `İ` is two letters in lower case
    for number in range(_ROUNDS):
        counts = np.full_like(steps, _LEAST_COUNT)
        rival = apart * (1 - prior) / prior * (number > 0) + np.finfo(float).tiny
        _expect(sources, targets, steps, rival, grids, counts, odds, sizes)
        steps, prior = counts / counts.sum(), np.clip(np.mean(1 - 1 / (1 + odds)), 0.01, 0.5)
    found = {}
    for row in np.flatnonzero(odds >= _ODDS).tolist():
        stops = sources.with_values(sizes).row(row).cumsum().tolist()
        found[row] = [pairs[row][1][a:b] for a, b in zip([0, *stops], stops, strict=False)]
    return found


def _drawn(words: Ragged) -> np.ndarray:
    """Each word's probability, by the frequencies of its letters."""
    shares = np.bincount(words.values) / len(words.values)
    return np.multiply.reduceat(shares[words.values], words.offsets[:-1])


@hot
def _expect(
    sources: Ragged,
    targets: Ragged,
    steps: np.ndarray,
    rival: np.ndarray,
    grids: np.ndarray,
    counts: np.ndarray,
    odds: np.ndarray,
    sizes: np.ndarray,
) -> None:
    """Add up the expected steps. `sizes` gets how many letters each source letter likely became."""
    forward, backward = grids[0], grids[1]
    for row in range(len(odds)):
        first, start = sources.offsets[row], targets.offsets[row]
        height, width = sources.offsets[row + 1] - first, targets.offsets[row + 1] - start
        for i in range(height + 1):
            for j in range(width + 1):
                forward[i, j], backward[i, j] = i + j == 0, 0.0
                for way in range(1, 4):
                    down, right = way >> 1, way & 1
                    if i >= down and j >= right:
                        a = sources.values[first + i - 1] if down else _GAP
                        b = targets.values[start + j - 1] if right else _GAP
                        forward[i, j] += forward[i - down, j - right] * steps[a, b]
        odds[row] = min(forward[height, width] / rival[row], 1e30)
        backward[height, width] = 1 / (forward[height, width] + rival[row])
        on_i, on_j = height, width  # where the likeliest path has got to
        for i in range(height, -1, -1):
            if i:
                sizes[first + i - 1] = 0
            for j in range(width, -1, -1):
                best, best_way = -1.0, 0
                for way in range(1, 4):
                    down, right = way >> 1, way & 1
                    if i >= down and j >= right:
                        a = sources.values[first + i - 1] if down else _GAP
                        b = targets.values[start + j - 1] if right else _GAP
                        onward = steps[a, b] * backward[i, j]
                        backward[i - down, j - right] += onward
                        flow = forward[i - down, j - right] * onward
                        counts[a, b] += flow
                        if flow > best:
                            best, best_way = flow, way
                if i == on_i and j == on_j:
                    sizes[first + max(i - 1, 0)] += best_way & 1
                    on_i, on_j = i - (best_way >> 1), j - (best_way & 1)
