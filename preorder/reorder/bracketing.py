"""The best order that a binary bracketing allows, each bracket straight or inverted (Wu 1997).

An order's gain is the sum of the gains of the word pairs that it inverts. With prefix sums, CKY
finds the highest in cubic time (Tromble and Eisner 2009).
"""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.ragged import Ragged


class _Chart(NamedTuple):
    sums: (
        np.ndarray
    )  # [i, j]: the gains of the pairs with a left word before i and a right before j
    best: np.ndarray  # [start, stop]: the highest gain within that span
    splits: np.ndarray  # [start, stop]: where its best bracket divides it


def best_bracketings(gains: Ragged, sentences: Ragged) -> Ragged:
    """The best orders, given gains like those of `crossings.word_pair_gains`."""
    shape = (sentences.lengths.max(initial=0) + 1,) * 2
    chart = _Chart(np.zeros(shape), np.zeros(shape), np.zeros(shape, np.int64))
    orders = sentences.with_values(np.empty(len(sentences.values), np.int32))
    _search(gains, chart, orders)
    return orders


@hot
def _search(gains: Ragged, chart: _Chart, orders: Ragged) -> None:
    for row in range(len(orders.offsets) - 1):
        offset = orders.offsets[row]
        length = orders.offsets[row + 1] - offset
        _sum_prefixes(gains.values[gains.offsets[row] :], length, chart.sums)
        for start in range(length - 2, -1, -1):
            for stop in range(start + 2, length + 1):
                _choose_split(chart, start, stop)
        for word in range(length):
            orders.values[offset + _new_place(chart, word, length)] = word


@inline
def _sum_prefixes(gains: np.ndarray, length: int, sums: np.ndarray) -> None:
    for left in range(length):
        in_row = 0.0
        for right in range(length):
            if left < right:
                in_row += gains[left * length + right]
            sums[left + 1, right + 1] = sums[left, right + 1] + in_row


@inline
def _inversion_gain(sums: np.ndarray, start: int, split: int, stop: int) -> float:
    return (sums[split, stop] - sums[split, split]) - (sums[start, stop] - sums[start, split])


@inline
def _choose_split(chart: _Chart, start: int, stop: int) -> None:
    best, best_split = -1.0, start + 1
    for split in range(start + 1, stop):
        within = chart.best[start, split] + chart.best[split, stop]
        gain = within + max(0.0, _inversion_gain(chart.sums, start, split, stop))
        if gain > best:
            best, best_split = gain, split
    chart.best[start, stop], chart.splits[start, stop] = best, best_split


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
