"""From an unknown word's analyses to its translations."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from preorder.unknown.affixes import Affixes, Mark, Relative
from preorder.unknown.analysis import Analysis
from preorder.unknown.readings import DIRECT, Reading, Words

Method = Literal["stem", "compound", "spelling"]
Readings = Mapping[str, list[Reading]]

_MOST_GUESSES = 10
_OFFERED_MARKS = 2  # of an affix
_MARK_GAIN = 3.0  # on a mark's share, which the table understates, since such words go unlinked
_LEAST_BARE = 0.2  # odds of a translation without a mark


class Guess(NamedTuple):
    words: Words
    scores: list[float]  # as a reading's
    orientations: np.ndarray
    method: Method
    basis: tuple[str, ...]  # the known words that it comes from


def pooled(analyses: list[Analysis], readings: Readings, affixes: Affixes) -> list[Guess]:
    """Each analysis, of which the best is first, has its say: what several agree on ranks high."""
    guesses: dict[Words, Guess] = {}
    votes = sum(each.weight**2 for each in analyses)
    for weight, parts in analyses:
        share, basis = analyses[0].weight * weight**2 / votes, tuple(x.word for x in parts)
        method: Method = "compound" if parts[1:] else "stem"
        found = _joined(basis, readings) if parts[1:] else _inflected(parts[0], readings, affixes)
        for (words, scores, orientations), factor in found:
            if words not in guesses:
                guesses[words] = Guess(words, [0.0] * len(scores), orientations, method, basis)
            sums = guesses[words].scores
            for column, score in enumerate(scores):
                sums[column] += share * factor * score
    return sorted(guesses.values(), key=lambda each: -each.scores[DIRECT])[:_MOST_GUESSES]


def _joined(parts: tuple[str, ...], readings: Readings) -> Iterator[tuple[Reading, float]]:
    for chosen in product(*(readings[part] for part in parts)):
        words = tuple(word for each in chosen for word in each.words)
        scores = [math.prod(x) for x in zip(*(each.scores for each in chosen), strict=True)]
        yield Reading(words, scores, chosen[0].orientations), 1.0


def _inflected(
    relative: Relative, readings: Readings, affixes: Affixes
) -> Iterator[tuple[Reading, float]]:
    """The marks of the relative's affixes give way to those of the word's own."""
    edges = (affixes.suffixes, relative.suffix), (affixes.prefixes, relative.prefix)
    new = [edge.marks.get(swap.own, []) for edge, swap in edges]
    old = {mark.word for edge, swap in edges for mark in edge.marks.get(swap.other, [])}
    old -= {mark.word for marks in new for mark in marks}
    for words, scores, orientations in readings[relative.word]:
        if bare := tuple(each for each in words if each not in old):
            forms = [(bare, 1.0)]
            for marks in filter(None, new):
                forms = [each for form in forms for each in _marked(*form, marks[:_OFFERED_MARKS])]
            for form, share in forms:
                yield Reading(form, scores, orientations), share


def _marked(words: Words, share: float, marks: list[Mark]) -> Iterator[tuple[Words, float]]:
    """With none of an affix's marks, and with each."""
    if any(mark.word in words for mark in marks):
        yield words, share
        return
    odds = [_MARK_GAIN * mark.share for mark in marks]
    bare = max(1 - sum(odds), _LEAST_BARE)
    share /= bare + sum(odds)
    yield words, share * bare
    for mark, own in zip(marks, odds, strict=True):
        yield (*words, mark.word) if mark.follows else (mark.word, *words), share * own
