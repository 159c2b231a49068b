"""Sorting the places of a text by the words that follow them.

A text here is an array of uint32 cells. A cell's word is its bits under a mask, so the others may
hold anything. A sentence ends with a cell whose word is `end`, past which nothing is compared.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import inline, kernel, subkernel, subroutine

_FEW = 24  # keys, below which insertion sort is the quickest


class Words(NamedTuple):
    cells: np.ndarray
    mask: int
    end: int


def word_blocks(offsets: np.ndarray, size: int) -> list[range]:
    """Cut the words into runs of about `size` places, given the offset of each word's places."""
    firsts = offsets.searchsorted(np.arange(0, offsets[-1], size), "right") - 1
    bounds = np.unique(np.concatenate([[0], firsts, [len(offsets) - 1]]))
    return [range(*each) for each in pairwise(bounds.tolist())]


@kernel
def sort_suffixes(text: Words, places: np.ndarray, depth: int) -> np.ndarray:
    """Sort int32 places that are in the order of their first words by their first `depth` words.

    Ties go by place. Returns how many of those words each shares with the one before it, with
    `end` as a word. It takes 9 bytes of memory for each place.
    """
    shared, keys = np.zeros(len(places), np.uint8), np.empty(len(places), np.int64)
    _load(text, places, 0, keys)
    _store(keys, places, shared)
    for level in range(1, depth):
        stop = 0
        while stop < len(places):
            start, stop = stop, run_stop(shared, stop, level)
            if stop - start > 1 and text.cells[places[start] + level - 1] & text.mask != text.end:
                _load(text, places[start:stop], level, keys[start:stop])
                sort_keys(keys[start:stop])
                _store(keys[start:stop], places[start:stop], shared[start:stop])
    return shared


@subkernel
def sort_keys(keys: np.ndarray) -> None:
    if len(keys) < _FEW:
        _insertion_sort(keys)
    else:
        keys.sort()


@inline
def run_stop(shared: np.ndarray, start: int, length: int) -> int:
    """Where the sorted places stop that share their first `length` words with that at `start`."""
    stop = start + 1
    while stop < len(shared) and shared[stop] >= length:
        stop += 1
    return stop


@subroutine
def _load(text: Words, places: np.ndarray, level: int, keys: np.ndarray) -> None:
    for i in range(len(places)):
        keys[i] = np.int64(text.cells[places[i] + level] & text.mask) << 32 | places[i]


@subroutine
def _store(keys: np.ndarray, places: np.ndarray, shared: np.ndarray) -> None:
    for i in range(len(keys)):
        places[i] = keys[i] & 0xFFFFFFFF
        if i and keys[i] >> 32 == keys[i - 1] >> 32:
            shared[i] += 1


@subroutine
def _insertion_sort(keys: np.ndarray) -> None:
    for i in range(1, len(keys)):
        key, place = keys[i], i
        while place and keys[place - 1] > key:
            keys[place], place = keys[place - 1], place - 1
        keys[place] = key
