"""Word classes, induced by the exchange algorithm (Kneser and Ney 1993; Martin et al. 1998).

Each word in turn moves to the class that gives a class bigram model the highest likelihood.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.classes.model import WordClasses
from preorder.classes.settings import ClassSettings
from preorder.core.blocks import fetch, release, row_blocks, spill
from preorder.core.compiled import hot, inline
from preorder.core.occurrences import Occurrences, find_occurrences
from preorder.core.ragged import Ragged
from preorder.core.text import Text, Vocabulary

_TABULATED_COUNTS = 1 << 16


class _Bigrams(NamedTuple):
    """For each word, rows of (neighbour, count). The sentence boundary is the last word."""

    following: Ragged
    preceding: Ragged


class _Clustering(NamedTuple):
    classes: np.ndarray  # the boundary has the last class to itself
    pairs: np.ndarray  # counts of [class, next class]
    sizes: np.ndarray  # tokens in each class
    after: np.ndarray  # the moving word's counts with each next class, itself excepted
    before: np.ndarray
    gains: np.ndarray
    x_log_x: np.ndarray


def induce_classes(text: Text, settings: ClassSettings, scratch: Path | None = None) -> WordClasses:
    vocabulary, ids = _by_frequency(text)
    boundary, count = len(vocabulary), settings.count
    occurrences = find_occurrences(text.blocks(ids), boundary + 1, (), boundary, scratch)
    bigrams = _Bigrams(*(spill(_neighbours(occurrences, step), scratch) for step in (1, -1)))

    classes = np.append(np.arange(boundary) % count, count)
    pairs = np.zeros((count + 1, count + 1), np.int64)
    blocks = row_blocks(bigrams.following.offsets)
    for words in blocks:
        rows = fetch(bigrams.following, words)
        firsts = np.repeat(classes[words.start : words.stop], rows.lengths)
        np.add.at(pairs, (firsts, classes[rows.values[:, 0]]), rows.values[:, 1])
    small = np.arange(_TABULATED_COUNTS)
    clustering = _Clustering(
        classes,
        pairs,
        pairs.sum(axis=1),
        np.zeros(count + 1, np.int64),
        np.zeros(count + 1, np.int64),
        np.zeros(count),
        small * np.log(np.maximum(small, 1)),
    )
    for _ in range(settings.iterations):
        moved = 0
        for words in blocks:
            moved += _exchange(bigrams, clustering, words.start, min(words.stop, boundary))
            release(bigrams.following.values, bigrams.preceding.values)
        if not moved:
            break

    counts = occurrences.places.lengths[:-1]
    return WordClasses.with_unknown(vocabulary, classes[:-1], counts, count)


def _by_frequency(text: Text) -> tuple[Vocabulary, np.ndarray]:
    """The lowercased words from the most frequent down, and the id there of each of the text's."""
    lowered = Text.from_tokens([[word.lower() for word in text.vocabulary.words]])
    ranked = np.argsort(-np.bincount(lowered.sentences.values, text.word_counts()), kind="stable")
    ids = np.argsort(ranked).astype(np.int32)[lowered.sentences.values]
    return Vocabulary(lowered.vocabulary.decode(ranked)), ids


def _neighbours(occurrences: Occurrences, step: int) -> Iterator[Ragged]:
    """For some words at a time, those that stand `step` places on. The text is a ring."""
    for words in row_blocks(occurrences.places.offsets):
        places = fetch(occurrences.places, words)
        owners = np.repeat(np.arange(len(words)), places.lengths)
        others = occurrences.cells.take(places.values + step, mode="wrap")
        keys, counts = np.unique(owners << 32 | others, return_counts=True)
        rows = np.column_stack([keys & 0xFFFFFFFF, counts]).astype(np.int32)
        yield Ragged.from_lengths(rows, np.bincount(keys >> 32, minlength=len(words)))
    release(occurrences.cells)


@hot
def _exchange(bigrams: _Bigrams, clustering: _Clustering, start: int, stop: int) -> int:
    """One pass over some words. Returns how many moved."""
    moved = 0
    for word in range(start, stop):
        size, repeats = _tally(bigrams.following, clustering.classes, word, clustering.after)
        _tally(bigrams.preceding, clustering.classes, word, clustering.before)
        old = clustering.classes[word]
        _join(clustering, old, size, repeats, -1)
        new = clustering.classes[word] = _best_class(clustering, old, size, repeats)
        _join(clustering, new, size, repeats, 1)
        moved += new != old
    return moved


@inline
def _tally(
    neighbours: Ragged, classes: np.ndarray, word: int, by_class: np.ndarray
) -> tuple[int, int]:
    """Count a word's neighbours by class. Returns its frequency, and that of it beside itself."""
    for other in range(len(by_class)):
        by_class[other] = 0
    size = repeats = 0
    for row in range(neighbours.offsets[word], neighbours.offsets[word + 1]):
        neighbour, frequency = neighbours.values[row, 0], neighbours.values[row, 1]
        size += frequency
        if neighbour == word:
            repeats = frequency
        else:
            by_class[classes[neighbour]] += frequency
    return size, repeats


@inline
def _join(clustering: _Clustering, joined: int, size: int, repeats: int, sign: int) -> None:
    for other in range(len(clustering.sizes)):
        clustering.pairs[joined, other] += sign * clustering.after[other]
        clustering.pairs[other, joined] += sign * clustering.before[other]
    clustering.pairs[joined, joined] += sign * repeats
    clustering.sizes[joined] += sign * size


@inline
def _best_class(clustering: _Clustering, old: int, size: int, repeats: int) -> int:
    _, pairs, sizes, after, before, gains, _ = clustering
    for new in range(len(gains)):
        within = _growth(clustering, pairs[new, new], after[new] + before[new] + repeats)
        gains[new] = within - 2 * _growth(clustering, sizes[new], size)
    for other in range(len(sizes)):
        if after[other] or before[other]:
            for new in range(len(gains)):
                if new != other:
                    gains[new] += _growth(clustering, pairs[new, other], after[other])
                    gains[new] += _growth(clustering, pairs[other, new], before[other])
    best = old
    for new in range(len(gains)):
        if gains[new] > gains[best] + 1e-9:
            best = new
    return best


@inline
def _growth(clustering: _Clustering, count: int, added: int) -> float:
    """How much n log n grows when a count does."""
    if count + added < _TABULATED_COUNTS:
        return clustering.x_log_x[count + added] - clustering.x_log_x[count]
    if added == 0:
        return 0.0
    return (count + added) * np.log(count + added) - count * np.log(max(count, 1))
