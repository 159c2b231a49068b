"""Counting n-grams as Kneser-Ney needs them, for a block of first words at a time."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.blocks import fetch, release, row_blocks
from preorder.core.compiled import hot, inline
from preorder.core.occurrences import Occurrences
from preorder.core.parallel import map_in_order
from preorder.core.scratch import RecordFile
from preorder.core.suffixes import Words, run_stop, sort_suffixes
from preorder.lm.model import END_WORD, START_WORD

MANY = 5  # discounts need to know how many n-grams have each count below this


class Counted(NamedTuple):
    """The kept n-grams of one order, sorted as in a `Level`. All four arrays are int32.

    An n-gram's count is how many distinct words precede it. The longest n-grams, and those that
    start a sentence, have their plain count.
    """

    contexts: np.ndarray
    words: np.ndarray
    counts: np.ndarray
    totals: np.ndarray  # of the counts of all n-grams with its context, the pruned ones too


class _Block(NamedTuple):
    """The sorted places of some first words, and what is known of each."""

    cells: np.ndarray
    places: np.ndarray
    shared: np.ndarray
    lengths: np.ndarray  # of the longest n-gram there
    preceding: np.ndarray  # the word before
    numbers: np.ndarray  # at the first place of each kept n-gram of the last order, its number
    order: int


def count_ngrams(
    text: Occurrences, thresholds: Sequence[int], threads: int, scratch: Path | None
) -> tuple[list[Counted], np.ndarray]:
    """For each order, the n-grams seen more often than its threshold, and the counts of counts.

    Thresholds must not fall. The unigrams are all the words that occur, and have no totals. As in
    lmplz, the counts of counts take in the pruned n-grams.
    """
    files = [[RecordFile(np.dtype(np.int32), scratch) for _ in Counted._fields] for _ in thresholds]
    having = np.zeros((len(thresholds), MANY + 1), np.int64)
    work = partial(_count_block, text, [0, *thresholds[1:]])
    for orders, own in map_in_order(work, row_blocks(text.places.offsets), threads):
        having += own
        for longer, (file, *_) in zip(orders[2:], files[1:], strict=False):
            longer.contexts[:] += len(file)
        for ngrams, columns in zip(orders, files, strict=True):
            for values, file in zip(ngrams, columns, strict=True):
                file.append(values)
    release(text.cells)
    return [Counted(*(file.mapped() for file in columns)) for columns in files], having


def _count_block(
    text: Occurrences, thresholds: Sequence[int], words: range
) -> tuple[list[Counted], np.ndarray]:
    """The contexts of trigrams and longer ones are numbered within the block."""
    places, order = fetch(text.places, words).values, len(thresholds)
    shared = sort_suffixes(Words(text.cells, 0xFFFFFFFF, END_WORD), places, order)
    facts = np.empty_like(shared), np.empty_like(places), np.zeros_like(places)
    block = _Block(text.cells, places, shared, *facts, order)
    _look_around(block)
    found = Counted(*np.empty((len(Counted._fields), len(places)), np.int32))
    orders, having = [], np.zeros((order, MANY + 1), np.int64)
    for length, threshold in enumerate(thresholds, 1):
        last_seen = np.full(text.places.row_count, -1, np.int32)
        size = _count(block, length, threshold, last_seen, found, having[length - 1])
        orders.append(Counted(*(column[:size].copy() for column in found)))
    return orders, having


@hot
def _look_around(block: _Block) -> None:
    for index, place in enumerate(block.places):
        length = 1
        while length < block.order and block.cells[place + length - 1] != END_WORD:
            length += 1
        block.lengths[index], block.preceding[index] = length, block.cells[place - 1]


@hot
def _count(
    block: _Block,
    length: int,
    threshold: int,
    last_seen: np.ndarray,
    found: Counted,
    having: np.ndarray,
) -> int:
    """Find the n-grams of one length, and return how many are kept."""
    size = context_stop = 0
    while context_stop < len(block.places):
        stop, context_stop = context_stop, run_stop(block.shared, context_stop, length - 1)
        if block.lengths[stop] < length:
            continue
        context, first, total = block.numbers[stop], size, 0
        while stop < context_stop:
            start, stop = stop, run_stop(block.shared, stop, length)
            count = _adjusted_count(block, start, stop, length, last_seen)
            having[min(count, MANY)] += 1
            total += count
            if stop - start > threshold:
                word = block.cells[block.places[start] + length - 1]
                found.contexts[size], found.words[size], found.counts[size] = context, word, count
                block.numbers[start] = size if length > 1 else word
                size += 1
        for kept in range(first, size):
            found.totals[kept] = total
    return size


@inline
def _adjusted_count(
    block: _Block, start: int, stop: int, length: int, last_seen: np.ndarray
) -> int:
    """`last_seen` has, for each word, the start of the last n-gram that it preceded."""
    if stop - start == 1 or length == block.order or block.cells[block.places[start]] == START_WORD:
        return stop - start
    count = 0
    for word in block.preceding[start:stop]:
        count += last_seen[word] != start
        last_seen[word] = start
    return count
