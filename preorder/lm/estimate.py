"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), with lmplz's conventions."""

import logging
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from preorder.core.errors import PreorderError
from preorder.core.text import Text, Vocabulary
from preorder.lm.model import END_WORD, MARKERS, START_WORD, LanguageModel, escape
from preorder.lm.settings import LanguageModelSettings
from preorder.lm.trie import Level, to_model

FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)  # for counts of 0, 1, 2, and 3 or more


class _Counted(NamedTuple):
    """The n-grams of one order, sorted as in a `Level`. All four arrays are int32."""

    contexts: np.ndarray
    words: np.ndarray
    suffixes: np.ndarray  # index of all but the first word in the order below
    counts: np.ndarray


def estimate(text: Text, settings: LanguageModelSettings, threads: int = 1) -> LanguageModel:
    """Estimate a model of the words that the text uses."""
    if not len(text.sentences.values):
        raise PreorderError("cannot estimate a language model from a text with no words")
    # Falling frequency keeps the busiest states together, and puts any pruned words last.
    counts = text.word_counts()
    ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    words = [*MARKERS, *map(escape, text.vocabulary.decode(ranked))]
    orders = list(_count(_marked_tokens(text, ranked), len(words), settings.order))
    levels = _interpolate(orders, settings.prune or ())
    return to_model(Vocabulary(words[: len(levels[0].words)]), levels, threads)


def _marked_tokens(text: Text, ranked: np.ndarray) -> np.ndarray:
    """All sentences in a row, in the model's ids, each between <s> and </s>."""
    ids = np.zeros(len(text.vocabulary), np.int32)
    ids[ranked] = len(MARKERS) + np.arange(len(ranked))
    boundaries = np.repeat(text.sentences.offsets, 2)[1:-1]
    markers = np.tile([START_WORD, END_WORD], len(text))
    return np.insert(ids[text.sentences.values], boundaries, markers)


def _count(tokens: np.ndarray, word_count: int, order: int) -> Iterator[_Counted]:
    zeros = np.zeros(word_count, np.int32)
    counts = np.bincount(tokens, minlength=word_count).astype(np.int32)
    yield _Counted(zeros, np.arange(word_count, dtype=np.int32), zeros, counts)
    ending_here = tokens.copy()
    for _ in range(1, order):
        yield _count_longer(tokens, word_count, ending_here)


def _count_longer(tokens: np.ndarray, word_count: int, ending_here: np.ndarray) -> _Counted:
    """Count the next order. `ending_here`, the n-gram that ends at each token or -1, moves on."""
    fits = np.zeros(len(tokens), bool)
    fits[1:] = (ending_here[:-1] >= 0) & (tokens[1:] != START_WORD)
    keys = ending_here[:-1][fits[1:]].astype(np.int64) * word_count + tokens[fits]
    keys, ngrams, counts = np.unique(keys, return_inverse=True, return_counts=True)
    suffixes = np.empty(len(keys), np.int32)
    suffixes[ngrams] = ending_here[fits]
    ending_here[fits], ending_here[~fits] = ngrams, -1
    contexts, words = (part.astype(np.int32) for part in np.divmod(keys, word_count))
    return _Counted(contexts, words, suffixes, counts.astype(np.int32))


def _interpolate(orders: list[_Counted], prune: tuple[int, ...]) -> list[Level]:
    """Turn counts into a trie, emptying `orders` on the way to save memory.

    As in lmplz, discounts come from all n-grams, and a pruned one's whole count goes to back-off.
    """
    levels: list[Level] = []
    kept_below = np.ones(1, bool)
    while orders:
        ngrams, order = orders.pop(0), len(levels) + 1
        counts = _adjusted_counts(ngrams, orders[0] if orders else None)
        kept = ngrams.counts > max(prune[:order], default=0)
        if order == 1:
            kept[: len(MARKERS)] = True
            counts[START_WORD] = 0  # never predicted
            below = np.array([1 / (np.count_nonzero(kept) - 1)])
        discounted = (counts - _discounts(counts, order)[np.minimum(counts, 3)]) * kept
        totals = np.bincount(ngrams.contexts, counts, len(kept_below)).clip(min=1)
        backoffs = 1 - np.bincount(ngrams.contexts, discounted, len(kept_below)) / totals
        probabilities = discounted / totals[ngrams.contexts]
        probabilities += backoffs[ngrams.contexts] * below[ngrams.suffixes]
        if levels:
            levels[-1].backoffs[:] = np.log(backoffs[kept_below])
        contexts = (np.cumsum(kept_below, dtype=np.int32) - 1)[ngrams.contexts[kept]]
        scores = np.log(probabilities[kept]).astype(np.float32)
        levels.append(Level(contexts, ngrams.words[kept], scores, np.zeros_like(scores)))
        below, kept_below = probabilities, kept
    levels[0].scores[START_WORD] = 0
    return levels


def _adjusted_counts(ngrams: _Counted, longer: _Counted | None) -> np.ndarray:
    """How many distinct words precede each n-gram; the plain count where none is recorded."""
    if longer is None:
        return ngrams.counts.copy()
    preceding = np.bincount(longer.suffixes, minlength=len(ngrams.counts)).astype(np.int32)
    return np.where(preceding > 0, preceding, ngrams.counts)


def _discounts(counts: np.ndarray, order: int) -> np.ndarray:
    """Chen and Goodman's equation 26, or fixed discounts where it gives no usable ones."""
    having = np.bincount(np.minimum(counts, 5), minlength=6)
    if having[1:4].all():
        count = np.arange(1, 4)
        ratio = having[1] / (having[1] + 2 * having[2])
        discounts = count - (count + 1) * ratio * having[2:5] / having[1:4]
        if (discounts > 0).all():
            return np.append(0.0, discounts)
    logging.getLogger(__name__).warning(
        "The text is too small or repetitive to estimate Kneser-Ney discounts for %d-grams: "
        "using the fixed discounts %g, %g and %g",
        order,
        *FALLBACK_DISCOUNTS[1:],
    )
    return np.array(FALLBACK_DISCOUNTS)
