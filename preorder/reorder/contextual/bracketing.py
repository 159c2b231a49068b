"""The best order that a binary bracketing allows, each bracket straight or inverted (Wu 1997).

An order's gain is the sum of the gains of the word pairs that it inverts, less a cost for each of
its brackets that cuts through a given span. With prefix sums, CKY finds the highest in cubic time
(Tromble and Eisner 2009).
"""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.ragged import Ragged

# Words that belong together. A bracket pays the highest cost among the spans that it overlaps
# without nesting. If the cost is ENCLOSED, the span's first and last words also stay at its ends.
SPAN = np.dtype([("sentence", "i4"), ("start", "i4"), ("stop", "i4"), ("cost", "f4")])
ENCLOSED = 1e6

_NO_SPANS = np.empty(0, SPAN)


class _Chart(NamedTuple):
    sums: np.ndarray  # [i, j]: the gains of pairs with a left word before i and a right before j
    best: np.ndarray  # [start, stop]: the highest gain within that span
    splits: np.ndarray  # [start, stop]: where its best bracket divides it
    closers: np.ndarray  # for each word that opens an enclosed span, its last word; or else 0
    openers: np.ndarray  # and the reverse; or else the word itself


def best_bracketings(gains: Ragged, sentences: Ragged, spans: np.ndarray = _NO_SPANS) -> Ragged:
    """The best orders, given gains like those of `crossings.word_pair_gains`."""
    size = sentences.lengths.max(initial=0) + 1
    grids = *np.zeros((2, size, size)), np.zeros((size, size), np.int64)
    counts = np.bincount(spans["sentence"], minlength=sentences.row_count)
    by_sentence = Ragged.from_lengths(spans[np.argsort(spans["sentence"])], counts)
    orders = sentences.with_values(np.empty(len(sentences.values), np.int32))
    _search(gains, by_sentence, _Chart(*grids, *np.zeros((2, size), np.int64)), orders)
    return orders


@hot
def _search(gains: Ragged, spans: Ragged, chart: _Chart, orders: Ragged) -> None:
    for row in range(len(orders.offsets) - 1):
        offset = orders.offsets[row]
        length = orders.offsets[row + 1] - offset
        _charge(spans.values[spans.offsets[row] : spans.offsets[row + 1]], length, chart)
        _sum_prefixes(gains.values[gains.offsets[row] :], length, chart)
        for start in range(length - 2, -1, -1):
            for stop in range(start + 2, length + 1):
                _choose_split(chart, start, stop)
        for word in range(length):
            orders.values[offset + _new_place(chart, word, length)] = word


@inline
def _charge(spans: np.ndarray, length: int, chart: _Chart) -> None:
    """Start each cell of `best` at minus its bracket's cost."""
    for start in range(length):
        chart.closers[start], chart.openers[start] = 0, start
        for stop in range(length + 1):
            chart.best[start, stop] = 0
    for span in spans:
        for inside in range(span.start + 1, span.stop):
            for start in range(span.start):
                chart.best[start, inside] = min(chart.best[start, inside], -span.cost)
            for stop in range(span.stop + 1, length + 1):
                chart.best[inside, stop] = min(chart.best[inside, stop], -span.cost)
        if span.cost == ENCLOSED:
            chart.closers[span.start], chart.openers[span.stop - 1] = span.stop - 1, span.start


@inline
def _sum_prefixes(gains: np.ndarray, length: int, chart: _Chart) -> None:
    for left in range(length):
        in_row = 0.0
        for right in range(length):
            if left < right:
                pinned = right <= chart.closers[left] or left >= chart.openers[right]
                in_row += -ENCLOSED if pinned else gains[left * length + right]
            chart.sums[left + 1, right + 1] = chart.sums[left, right + 1] + in_row


@inline
def _inversion_gain(sums: np.ndarray, start: int, split: int, stop: int) -> float:
    return (sums[split, stop] - sums[split, split]) - (sums[start, stop] - sums[start, split])


@inline
def _choose_split(chart: _Chart, start: int, stop: int) -> None:
    best, best_split = -np.inf, start + 1
    for split in range(start + 1, stop):
        within = chart.best[start, split] + chart.best[split, stop]
        gain = within + max(0.0, _inversion_gain(chart.sums, start, split, stop))
        if gain > best:
            best, best_split = gain, split
    chart.best[start, stop] += best
    chart.splits[start, stop] = best_split


@inline
def _new_place(chart: _Chart, word: int, length: int) -> int:
    """Descend to the word, moving it past the other half of each inverted bracket."""
    place, start, stop = word, 0, length
    while stop - start > 1:
        split = chart.splits[start, stop]
        if _inversion_gain(chart.sums, start, split, stop) > 0:
            place += stop - split if word < split else start - split
        start, stop = (start, split) if word < split else (split, stop)
    return place
