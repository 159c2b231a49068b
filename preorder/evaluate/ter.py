"""Translation edit rate (Snover et al. 2006): word edits, plus shifts of whole phrases.

The search for shifts is greedy, so its limits and its order of preference are part of the metric.
They are those of tercom and sacreBLEU.
"""

import math
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline, subroutine
from preorder.evaluate.edit_distance import fill_costs, new_costs

_LONGEST_PHRASE = 10
_FARTHEST_SHIFT = 50
_BAND = 25
_MOST_TRIALS = 1000


class _Search(NamedTuple):
    words: np.ndarray  # the translation, after the shifts so far
    reference: np.ndarray
    band: int
    costs: np.ndarray
    wrong: np.ndarray  # for each word: is it deleted or replaced?
    missing: np.ndarray  # for each reference word: is it inserted or a replacement?
    places: np.ndarray  # for each prefix of the reference, the length of the words aligned to it
    trial_words: np.ndarray
    trial_costs: np.ndarray


def shifts_and_edits(words: np.ndarray, reference: np.ndarray) -> int:
    half_slope = len(reference) / max(len(words), 1) / 2
    search = _Search(
        words=words.copy(),
        reference=reference,
        band=math.ceil(half_slope + _BAND) if half_slope > _BAND else _BAND,
        costs=new_costs(words, reference),
        wrong=np.zeros(len(words), np.bool_),
        missing=np.zeros(len(reference), np.bool_),
        places=np.zeros(len(reference) + 1, np.int64),
        trial_words=words.copy(),
        trial_costs=new_costs(words, reference),
    )
    return _shift_greedily(search)


@hot
def _shift_greedily(search: _Search) -> int:
    shifts = trials = 0
    while True:
        edits = fill_costs(search.costs, search.words, search.reference, search.band, 0)
        _align(search)
        trials, gain, start, length, place = _best_shift(search, edits, trials)
        if trials >= _MOST_TRIALS or gain <= 0:
            return shifts + edits
        _shift(search, start, length, place)
        _copy(search.trial_words, search.words)
        shifts += 1


@inline
def _align(search: _Search) -> None:
    """Trace the cheapest edits back, preferring a match or replacement, then a deletion."""
    costs, i, j = search.costs, len(search.words), len(search.reference)
    while i or j:
        differ = i > 0 and j > 0 and search.words[i - 1] != search.reference[j - 1]
        if i and j and costs[i, j] == costs[i - 1, j - 1] + differ:
            search.places[j] = i
            i, j = i - 1, j - 1
            search.wrong[i] = search.missing[j] = differ
        elif i and costs[i, j] == costs[i - 1, j] + 1:
            i -= 1
            search.wrong[i] = True
        else:
            search.places[j] = i
            j -= 1
            search.missing[j] = True


@inline
def _best_shift(search: _Search, edits: int, trials: int) -> tuple[int, int, int, int, int]:
    """Try each misplaced phrase where the reference has it. Ties go to the longest, then first."""
    words, reference, places = search.words, search.reference, search.places
    best = (0, 0, 0, 0)
    for start in range(len(words)):
        nearby = max(0, start - _FARTHEST_SHIFT), min(len(reference), start + _FARTHEST_SHIFT + 1)
        for match in range(nearby[0], nearby[1]):
            wrong = missing = False
            for last in range(min(_LONGEST_PHRASE, len(words) - start, len(reference) - match)):
                if words[start + last] != reference[match + last] or trials >= _MOST_TRIALS:
                    break
                length = last + 1
                wrong |= search.wrong[start + last]
                missing |= search.missing[match + last]
                if not (wrong and missing) or start < places[match + 1] <= start + length:
                    continue
                for j in range(match, match + length + 1):
                    if j == match or places[j] != places[j - 1]:
                        trials += 1
                        gain = edits - _edits_after_shift(search, start, length, places[j])
                        if (gain, length, -start, -places[j]) > best:
                            best = (gain, length, -start, -places[j])
    return trials, best[0], -best[2], best[1], -best[3]


@subroutine
def _edits_after_shift(search: _Search, start: int, length: int, place: int) -> int:
    _shift(search, start, length, place)
    unmoved = min(start, place)
    _copy(search.costs[unmoved], search.trial_costs[unmoved])
    return fill_costs(
        search.trial_costs, search.trial_words, search.reference, search.band, unmoved
    )


@subroutine
def _shift(search: _Search, start: int, length: int, place: int) -> None:
    """Set `trial_words` to the words with a phrase moved to just before `place`.

    A place within the phrase, or at its end, moves the phrase's start there.
    """
    words = search.words
    new_start = place - length if place > start + length else min(place, len(words) - length)
    for i in range(len(words)):
        if new_start <= i < new_start + length:
            search.trial_words[i] = words[start + i - new_start]
        else:
            other = i if i < new_start else i - length  # counted among the words that stay
            search.trial_words[i] = words[other if other < start else other + length]


@inline
def _copy(source: np.ndarray, destination: np.ndarray) -> None:
    for i in range(len(source)):
        destination[i] = source[i]
