"""Extracting reordering patterns: two words whose links cross give one, of the span they bound."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.reorder.graphs.patterns import Pattern, Patterns, lexicalize
from preorder.reorder.graphs.tags import UNLINKED, linked_spans, unfolded_orders
from preorder.reorder.settings import PatternSettings

_COUNT_PER_PAIR, _LEAST_COUNT = 1000 / 1_280_000, 2
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class _Spans(NamedTuple):
    """Those of one length. Words are counted from the start of the text."""

    starts: np.ndarray  # of all that lie within a sentence
    crossing: np.ndarray  # indices into `starts`
    orders: np.ndarray  # a row for each of those


def extract_patterns(text: Text, tags: Text, links: Ragged, settings: PatternSettings) -> Patterns:
    least = settings.min_count or max(_LEAST_COUNT, math.ceil(len(text) * _COUNT_PER_PAIR))
    lowered = text.lowercase()
    frequent = np.argsort(-lowered.word_counts(), kind="stable")[: settings.lexicalized]
    words = lowered.vocabulary.decode(frequent.tolist())
    views = [tags, lexicalize(text, tags, words)] if words else [tags]

    found: dict[str, Pattern] = {}
    for spans in _crossing_spans(text.sentences, links, settings):
        for symbols in views:
            for pattern in _count(text, symbols, spans, least):
                if pattern.reordered >= settings.min_share * pattern.occurrences:
                    found.setdefault(str(pattern), pattern)
    return Patterns(sorted(found.values(), key=lambda row: (-row.reordered, str(row))), words)


def _crossing_spans(
    sentences: Ragged, links: Ragged, settings: PatternSettings
) -> Iterator[_Spans]:
    firsts, lasts = linked_spans(sentences, links)
    offsets = sentences.row_starts()
    places = np.argsort(offsets + unfolded_orders(sentences, links).values)
    room = offsets + np.repeat(sentences.lengths, sentences.lengths) - np.arange(len(places))
    latest_before = np.maximum.accumulate(np.append(-1, places))
    earliest_from = np.minimum.accumulate(np.append(places, len(places))[::-1])[::-1]

    for length in range(2, settings.max_length + 1):
        starts = np.flatnonzero(room >= length)
        ends = starts + length - 1
        crosses = (firsts[starts] != UNLINKED) & (firsts[starts] > firsts[ends])
        if not settings.inner:
            crosses &= latest_before[starts] < earliest_from[ends]
            crosses &= latest_before[starts + 1] < earliest_from[ends + 1]
        crossing = np.flatnonzero(crosses)
        words = starts[crossing, None] + np.arange(length)
        target_lengths = lasts[words].max(axis=1) - firsts[words].min(axis=1) + 1
        fits = np.abs(target_lengths - length) <= settings.max_difference
        yield _Spans(starts, crossing[fits], np.argsort(places[words[fits]], axis=1))


def _count(text: Text, symbols: Text, spans: _Spans, least: int) -> Iterator[Pattern]:
    length = spans.orders.shape[1]
    keys = np.zeros(len(spans.starts), np.uint64)
    for offset in range(length):
        keys = _extended(keys, symbols.sentences.values[spans.starts + offset])
    ordered_keys = keys[spans.crossing]
    for column in spans.orders.T:
        ordered_keys = _extended(ordered_keys, column)
    _, examples, counts = np.unique(ordered_keys, return_index=True, return_counts=True)

    sorted_keys = np.sort(keys)
    for example, count in zip(examples[counts >= least], counts[counts >= least], strict=True):
        span = spans.crossing[example]
        first, stop = (sorted_keys.searchsorted(keys[span], side) for side in ("left", "right"))
        names, words = (
            column.vocabulary.decode(column.sentences.values[spans.starts[span] :][:length])
            for column in (symbols, text)
        )
        order = spans.orders[example].tolist()
        yield Pattern(names, order, int(count), int(stop - first), " ".join(words))


def _extended(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Hashes of sequences, from those of their beginnings. Collisions are too rare to check for."""
    return (keys + values.astype(np.uint64) + np.uint64(1)) * _MIXER
