"""What the index offers for words on their own, in a form that guesses can be built from."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from preorder.core.ragged import Ragged
from preorder.phrases.index import PhraseIndex
from preorder.phrases.spelling import spell

Words = tuple[int, ...]  # ids in the index's target vocabulary
DIRECT = 2  # the place of the target phrase's probability among the four scores


class Reading(NamedTuple):
    words: Words
    scores: list[float]  # the table's four, as probabilities
    orientations: np.ndarray


def readings_of(index: PhraseIndex, words: Sequence[str], most: int) -> list[list[Reading]]:
    """Each known word's likeliest options, best first, but for those with a number or a symbol."""
    assert index.guard
    if not words:
        return []
    phrases = Ragged(index.source_vocabulary.encode(words), np.arange(len(words) + 1))
    options = index.options(index.find(phrases))
    targets, _, values, orientations = spell(index.corpus, options, index.arrays.reordering)
    described = index.guard.rules.target[targets.values]
    is_odd = ~described["has_letters"] | described["scales"]
    is_odd |= (described["number"] >= 0) | (described["origin"] >= 0)
    odd_before = np.append(0, is_odd.cumsum())[targets.offsets]
    rows = np.flatnonzero((np.diff(odd_before) == 0) & (targets.lengths > 0))
    owners = np.arange(len(words)).repeat(options.lengths)[rows]
    rows = rows[np.lexsort((-values[rows, DIRECT], owners))]
    is_kept = np.arange(len(rows)) - owners.searchsorted(owners) < most
    rows, bounds = rows[is_kept], owners[is_kept].searchsorted(np.arange(len(words) + 1))
    columns = map(tuple, targets.take(rows).to_lists()), np.exp(values[rows].astype(float)).tolist()
    found = list(map(Reading, *columns, orientations[rows], strict=True))
    return [found[first:stop] for first, stop in pairwise(bounds.tolist())]
