"""Word classes, induced by the exchange algorithm (Kneser and Ney 1993; Martin et al. 1998).

Each word in turn moves to the class that gives a class bigram model the highest likelihood.
"""

from typing import NamedTuple

import numpy as np

from preorder.classes.model import WordClasses
from preorder.classes.settings import ClassSettings
from preorder.core.compiled import hot, inline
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


def induce_classes(text: Text, settings: ClassSettings) -> WordClasses:
    text = text.lowercase()
    counts = text.word_counts()
    by_frequency = np.argsort(-counts, kind="stable")
    vocabulary = Vocabulary(text.vocabulary.decode(by_frequency))
    sentences, boundary, count = text.ids_in(vocabulary), len(vocabulary), settings.count

    stream = np.insert(sentences.values, sentences.offsets, boundary).astype(np.int64)
    keys, frequencies = np.unique(stream[:-1] << 32 | stream[1:], return_counts=True)
    firsts, seconds = keys >> 32, keys & 0xFFFFFFFF
    bigrams = _Bigrams(
        _neighbours(firsts, seconds, frequencies), _neighbours(seconds, firsts, frequencies)
    )

    classes = np.append(np.arange(boundary) % count, count)
    pairs = np.zeros((count + 1, count + 1), np.int64)
    np.add.at(pairs, (classes[firsts], classes[seconds]), frequencies)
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
        if _exchange(bigrams, clustering) == 0:
            break

    return WordClasses.with_unknown(vocabulary, classes[:-1], counts[by_frequency], count)


def _neighbours(words: np.ndarray, others: np.ndarray, frequencies: np.ndarray) -> Ragged:
    rows = np.column_stack([others, frequencies])[np.argsort(words, kind="stable")]
    return Ragged.from_lengths(rows, np.bincount(words))


@hot
def _exchange(bigrams: _Bigrams, clustering: _Clustering) -> int:
    """One pass over the words. Returns how many moved."""
    moved = 0
    for word in range(len(clustering.classes) - 1):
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
