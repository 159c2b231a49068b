"""The best order that a binary bracketing allows, each bracket straight or inverted (Wu 1997).

An order's gain is the sum of the gains of the word pairs that it inverts, less a cost for each of
its brackets that cuts through a given span. With prefix sums, CKY finds the highest in cubic time
(Tromble and Eisner 2009).
"""

from typing import Any, NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.ragged import Ragged

# Words that belong together. A bracket pays the highest cost among the spans that it overlaps
# without nesting. If the cost is ENCLOSED, the span's first and last words also stay at its ends.
SPAN = np.dtype([("sentence", "i4"), ("start", "i4"), ("stop", "i4"), ("cost", "f4")])
ENCLOSED = 1e6

_NO_SPANS = np.empty(0, SPAN)


class _Chart(NamedTuple):
    """`sums` and `best` have a last axis for the draws."""

    sums: np.ndarray  # [i, j]: the gains of pairs with a left word before i and a right before j
    best: np.ndarray  # [start, stop]: the highest gain within that span
    costs: np.ndarray  # [start, stop]: of its bracket
    closers: np.ndarray  # for each word that opens an enclosed span, its last word; or else 0
    openers: np.ndarray  # and the reverse; or else the word itself


def best_bracketings(gains: Ragged, sentences: Ragged, spans: np.ndarray = _NO_SPANS) -> Ragged:
    """The best orders, given gains like those of `crossings.word_pair_gains`."""
    one_draw = gains.with_values(gains.values.reshape(-1, 1))
    return sentences.with_values(best_of_each_draw(one_draw, sentences, spans)[0])


def best_of_each_draw(gains: Ragged, sentences: Ragged, spans: np.ndarray) -> np.ndarray:
    """A row of all the sentences' orders for each column of gains."""
    size, draws = sentences.lengths.max(initial=0) + 1, gains.values.shape[1]
    grids = *np.zeros((2, size, size, draws)), np.zeros((size, size))
    counts = np.bincount(spans["sentence"], minlength=sentences.row_count)
    by_sentence = Ragged.from_lengths(spans[np.argsort(spans["sentence"])], counts)
    orders = np.empty((draws, len(sentences.values)), np.int32)
    chart = _Chart(*grids, *np.zeros((2, size), np.int64))
    _search(gains, by_sentence, sentences.offsets, chart, orders)
    return orders


@hot
def _search(
    gains: Ragged, spans: Ragged, offsets: np.ndarray, chart: _Chart, orders: np.ndarray
) -> None:
    for row in range(len(offsets) - 1):
        length = offsets[row + 1] - offsets[row]
        _charge(spans.values[spans.offsets[row] : spans.offsets[row + 1]], length, chart)
        _sum_prefixes(gains.values[gains.offsets[row] :], length, chart)
        for start in range(length - 1, -1, -1):
            for stop in range(start + 1, length + 1):
                _fill(chart, start, stop)
        for draw in range(len(orders) * (length > 0)):
            _write_order(chart, draw, orders[draw, offsets[row] : offsets[row + 1]])


@inline
def _charge(spans: np.ndarray, length: int, chart: _Chart) -> None:
    for start in range(length):
        chart.closers[start], chart.openers[start] = 0, start
        for stop in range(length + 1):
            chart.costs[start, stop] = 0
    for span in spans:
        for inside in range(span.start + 1, span.stop):
            for start in range(span.start):
                chart.costs[start, inside] = max(chart.costs[start, inside], span.cost)
            for stop in range(span.stop + 1, length + 1):
                chart.costs[inside, stop] = max(chart.costs[inside, stop], span.cost)
        if span.cost == ENCLOSED:
            chart.closers[span.start], chart.openers[span.stop - 1] = span.stop - 1, span.start


@inline
def _sum_prefixes(gains: np.ndarray, length: int, chart: _Chart) -> None:
    for left in range(length):
        for right in range(length):
            before, pair = chart.sums[left + 1, right], gains[left * length + right]
            sums = chart.sums[left + 1, right + 1]
            pinned = right <= chart.closers[left] or left >= chart.openers[right]
            for draw in range(len(sums)):
                sums[draw] = before[draw] + (left < right) * (-ENCLOSED if pinned else pair[draw])
        for right in range(1, length + 1):
            above, sums = chart.sums[left, right], chart.sums[left + 1, right]
            for draw in range(len(sums)):
                sums[draw] += above[draw]


@inline
def _inversion_gain(sums: np.ndarray, start: int, split: int, stop: int, draw: int) -> float:
    later = sums[split, stop, draw] - sums[split, split, draw]
    return later - (sums[start, stop, draw] - sums[start, split, draw])


@inline
def _gain(chart: _Chart, start: Any, split: Any, stop: Any, draw: int) -> float:
    within = chart.best[start, split, draw] + chart.best[split, stop, draw]
    return within + max(0.0, _inversion_gain(chart.sums, start, split, stop, draw))


@inline
def _fill(chart: _Chart, start: int, stop: int) -> None:
    """Indices are unsigned, or the test for negative ones would keep the draws from vectorizing."""
    first, last, draws = np.uint64(start), np.uint64(stop), np.uint64(chart.best.shape[2])
    best = chart.best[first, last]
    for draw in range(draws):
        best[draw] = -np.inf if stop - start > 1 else 0.0
    for split in range(first + np.uint64(1), last):
        for draw in range(draws):
            best[draw] = max(best[draw], _gain(chart, first, split, last, draw))
    for draw in range(draws):
        best[draw] -= chart.costs[start, stop]


@inline
def _write_order(chart: _Chart, draw: int, order: np.ndarray) -> None:
    """Divide each span at its best split. Until then, its first place holds both of its ends."""
    order[0], place = len(order), 0
    while place < len(order):
        start, stop = order[place] // (len(order) + 1), order[place] % (len(order) + 1)
        if stop - start == 1:
            order[place], place = start, place + 1
            continue
        best, split = -np.inf, start + 1
        for tried in range(start + 1, stop):
            gain = _gain(chart, start, tried, stop, draw)
            if gain > best:
                best, split = gain, tried
        left, right = start * (len(order) + 1) + split, split * (len(order) + 1) + stop
        if _inversion_gain(chart.sums, start, split, stop, draw) > 0:
            order[place], order[place + stop - split] = right, left
        else:
            order[place], order[place + split - start] = left, right
