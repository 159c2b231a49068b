"""The suffix array of one side of a packed corpus, and finding phrases in it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.blocks import release
from preorder.core.compiled import hot, inline
from preorder.core.integers import wide
from preorder.core.links import SOURCE
from preorder.core.ragged import Ragged
from preorder.core.scratch import scratch_array
from preorder.core.suffixes import Words, run_stop, sort_suffixes, word_blocks
from preorder.phrases.cells import Corpus, header_of, word_at

PLACES_AT_ONCE = 1 << 17  # or more, for one frequent word

# A phrase, as the part of the suffix array where it occurs.
PHRASE = np.dtype([("first", "i4"), ("stop", "i4"), ("length", "i4")])


class Block(NamedTuple):
    """The sorted places of some words."""

    first: int  # in the suffix array
    places: np.ndarray
    shared: np.ndarray  # as `sort_suffixes` gives them

    @staticmethod
    def sort(corpus: Corpus, suffixes: Ragged, words: range, depth: int) -> Block:
        places, end = suffixes.take(words).values, (1 << corpus.word_bits) - 1
        places = np.require(places, requirements="W")  # a loaded index's are copied
        shared = sort_suffixes(Words(corpus.cells, end, end), places, depth)
        return Block(int(suffixes.offsets[words.start]), places, shared)

    def phrases(self, corpus: Corpus, length: int, least: int) -> np.ndarray:
        """Those of this length that occur at least so often."""
        found = np.empty(len(self.places) // least, PHRASE)
        return found[: _phrases(corpus, self, length, least, found)].copy()


def places_by_word(corpus: Corpus, side: int, word_count: int, scratch: Path | None) -> Ragged:
    """It becomes the suffix array once each of its blocks is sorted."""
    cursors = np.zeros(word_count + 1, np.int64)
    _deal(corpus, side, cursors[1:], np.empty(0, np.int32))
    offsets = cursors.cumsum()
    places = scratch_array(offsets[-1], np.int32, scratch)
    _deal(corpus, side, offsets[:-1].copy(), places)
    release(places)
    return Ragged(places, offsets)


def blocks_of(suffixes: Ragged) -> list[range]:
    return word_blocks(suffixes.offsets, PLACES_AT_ONCE)


@hot
def _deal(corpus: Corpus, side: int, cursors: np.ndarray, places: np.ndarray) -> None:
    """Without room for the places, only count them."""
    start = 2
    while start < len(corpus.cells):
        sentence = header_of(corpus, start)
        first = sentence.source_start if side == SOURCE else sentence.target_start
        length = sentence.source_length if side == SOURCE else sentence.target_length
        for place in range(first, first + length):
            word = word_at(corpus, place)
            if len(places):
                places[cursors[word]] = place
            cursors[word] += 1
        start = sentence.target_start + sentence.target_length + (sentence.entry_count + 1 >> 1) + 3


@hot
def _phrases(corpus: Corpus, block: Block, length: int, least: int, found: np.ndarray) -> int:
    count = stop = 0
    while stop < len(block.places):
        start, stop = stop, run_stop(block.shared, stop, length)
        if stop - start >= least and _fits(corpus, block.places[start], length):
            phrase, count = found[count], count + 1
            phrase.first, phrase.stop = block.first + start, block.first + stop
            phrase.length = length
    return count


@inline
def _fits(corpus: Corpus, place: int, length: int) -> bool:
    size, end = 0, (1 << corpus.word_bits) - 1
    while size < length and word_at(corpus, place + size) != end:
        size += 1
    return size == length


@inline
def extend(
    corpus: Corpus, suffixes: Ragged, first: int, stop: int, length: int, word: int
) -> tuple[int, int]:
    """From where a phrase occurs to where the word follows it. An unknown word is negative."""
    if word < 0:
        return 0, 0
    if length == 0:
        return suffixes.offsets[word], suffixes.offsets[word + 1]
    places, low, high = suffixes.values, wide(first), wide(stop)
    while low < high:
        middle = low + high >> 1
        found = word_at(corpus, places[middle] + length)
        if found == word:
            return (
                _bound(corpus, places, low, middle, length, word),
                _bound(corpus, places, middle + 1, high, length, word + 1),
            )
        low, high = (middle + 1, high) if found < word else (low, middle)
    return 0, 0


@inline
def _bound(corpus: Corpus, places: np.ndarray, low: int, high: int, length: int, word: int) -> int:
    while low < high:
        middle = low + high >> 1
        is_less = word_at(corpus, places[middle] + length) < word
        low, high = (middle + 1, high) if is_less else (low, middle)
    return low
