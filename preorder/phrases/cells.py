"""An aligned corpus in one array of 32-bit cells, with all of a sentence pair in one place.

    header, end, source words..., end, target words..., end, links..., supports...

A word's cell has its id in the low bits, and its lexical cost in the others. The header has the two
lengths and the number of half cells that follow the words. Each of those is a source and a target
position: the links in order, and then `SEPARATOR` and the supports of `phrases.essential_words`.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.errors import PreorderError
from preorder.core.integers import wide
from preorder.core.links import SOURCE, TARGET
from preorder.core.prefetch import prefetch
from preorder.core.ragged import Ragged
from preorder.core.scratch import RecordFile
from preorder.core.storage import read_only_view
from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.corpora import Corpora

MAX_SENTENCE = 250  # words; positions are bytes
NOWHERE = 255  # the target of a word that nothing supports
SEPARATOR = 0xFFFF
_MOST_CELLS = 2**31 - 1
_MARKS = 4  # cells of a pair: its header and three ends
_LINE = 16  # cells in a cache line

_POSITION = np.dtype(
    [
        ("source_links_before", "i4"),
        ("target_links_before", "i4"),
        ("first_source", "i4"),  # that the target word is linked to
        ("last_source", "i4"),
    ]
)


class Corpus(NamedTuple):
    cells: np.ndarray
    word_bits: int
    cost_unit: float  # nats


class Sentence(NamedTuple):
    """Starts are places among the cells."""

    source_start: int
    source_length: int
    target_start: int
    target_length: int
    link_count: int
    entry_count: int  # its links, the separator and its supports


class Sheet(NamedTuple):
    """The links of the sentence that was last unpacked."""

    positions: np.ndarray
    entries: np.ndarray  # rows of a source and a target position


class Packer:
    """Takes a corpus a part at a time."""

    def __init__(self, words: int, highest_cost: float, scratch: Path | None) -> None:
        self._file, self._bits = RecordFile(np.dtype(np.uint32), scratch), words.bit_length()
        self._unit = max(highest_cost, 1) / ((1 << 32 - self._bits) - 1)

    def add(
        self, part: AlignedCorpus, costs: tuple[np.ndarray, np.ndarray], supports: Ragged
    ) -> np.ndarray:
        """Returns the place of each pair's header."""
        lengths = part.source.lengths, part.target.lengths
        if np.max(lengths) > MAX_SENTENCE:
            raise PreorderError(f"a sentence has more than the {MAX_SENTENCE} words that fit")
        entries = part.links.lengths + supports.lengths + (supports.lengths > 0)
        sizes = _MARKS + lengths[SOURCE] + lengths[TARGET] + (entries + 1) // 2
        if len(self._file) + sizes.sum() > _MOST_CELLS:
            raise PreorderError("the corpus has more than the 700 million words a side that fit")
        source, target = (
            side.with_values(side.values | np.rint(its / self._unit).astype(np.int64) << self._bits)
            for side, its in zip(part[:2], costs, strict=True)
        )
        cells, first = np.zeros(sizes.sum(), np.uint32), len(self._file)
        _pack(source, target, part.links, supports, (1 << self._bits) - 1, cells)
        self._file.append(cells)
        return first + sizes.cumsum() - sizes

    def finish(self) -> Corpus:
        return Corpus(read_only_view(self._file.mapped()), self._bits, self._unit)


@hot
def _pack(
    source: Ragged, target: Ragged, links: Ragged, supports: Ragged, end: int, cells: np.ndarray
) -> None:
    place = 0
    for row in range(len(source.offsets) - 1):
        header, cells[place + 1] = place, end
        target_start = _put_words(source, row, end, cells, place + 2)
        place = _put_words(target, row, end, cells, target_start)
        count = _put_entries(links, row, cells[place:], 0)
        if supports.offsets[row + 1] > supports.offsets[row]:
            cells[place + (count >> 1)] |= SEPARATOR << 16 * (count & 1)
            count = _put_entries(supports, row, cells[place:], count + 1)
        cells[header] = target_start - header - 3 | place - target_start - 1 << 8 | count << 16
        place += count + 1 >> 1


@inline
def _put_words(side: Ragged, row: int, end: int, cells: np.ndarray, place: int) -> int:
    for cell in side.values[side.offsets[row] : side.offsets[row + 1]]:
        cells[place], place = cell, place + 1
    cells[place] = end
    return place + 1


@inline
def _put_entries(entries: Ragged, row: int, cells: np.ndarray, count: int) -> int:
    for entry in range(entries.offsets[row], entries.offsets[row + 1]):
        half = entries.values[entry, SOURCE] | entries.values[entry, TARGET] << 8
        cells[count >> 1] |= half << 16 * (count & 1)
        count += 1
    return count


@inline
def end_word(corpus: Corpus) -> int:
    """It is also the mask of a cell's word."""
    return (1 << corpus.word_bits) - 1


@inline
def word_at(corpus: Corpus, place: int) -> int:
    return corpus.cells[np.uint64(place)] & end_word(corpus)


@inline
def lexical_weight(corpus: Corpus, start: int, length: int) -> float:
    """The log probability of a phrase's words, given those that they are linked to."""
    cost = 0
    for cell in corpus.cells[start : start + length]:
        cost += wide(cell) >> corpus.word_bits
    return -cost * corpus.cost_unit


@inline
def side_start(corpus: Corpus, place: int) -> int:
    """Of the source or the target that a word is in."""
    while word_at(corpus, place - 1) != end_word(corpus):
        place -= 1
    return place


@inline
def corpus_of(corpora: Corpora, place: int) -> int:
    number = 0
    while corpora.stops[number] <= place:
        number += 1
    return number


@inline
def prefetch_pair(corpus: Corpus, place: int) -> None:
    """The cells around a word, as far as a pair of ordinary length goes."""
    for line in range(-2, 4):
        prefetch(corpus.cells, place + line * _LINE)


@inline
def header_of(corpus: Corpus, source_start: int) -> Sentence:
    """Its links are not counted yet."""
    header = wide(corpus.cells[source_start - 2])
    source_length, start = header & 0xFF, wide(source_start)
    return Sentence(
        start, source_length, start + source_length + 1, header >> 8 & 0xFF, 0, header >> 16
    )


def new_sheet() -> Sheet:
    return Sheet(np.empty(MAX_SENTENCE + 2, _POSITION), np.empty((1 << 16, 2), np.int16))


@inline
def unpack(corpus: Corpus, source_start: int, sheet: Sheet) -> Sentence:
    _, sources, target_start, targets, _, count = header_of(corpus, source_start)
    positions, entries = sheet
    longer, link_count = max(sources, targets), count
    for i in range(longer + 1):
        at = positions[i]
        at.source_links_before = at.target_links_before = 0
        at.first_source, at.last_source = sources, -1
    halves = corpus.cells[target_start + targets + 1 :]
    for entry in range(count):
        half = wide(halves[entry >> 1]) >> 16 * (entry & 1) & 0xFFFF
        source, target = half & 0xFF, half >> 8
        entries[entry, SOURCE], entries[entry, TARGET] = source, target
        if half == SEPARATOR:
            link_count = entry
        if entry < link_count:
            positions[source + 1].source_links_before += 1
            positions[target + 1].target_links_before += 1
            at = positions[target]
            at.first_source, at.last_source = min(at.first_source, source), source
    source_links = target_links = 0
    for i in range(longer + 1):
        at = positions[i]
        source_links += at.source_links_before
        target_links += at.target_links_before
        at.source_links_before, at.target_links_before = source_links, target_links
    return Sentence(wide(source_start), sources, target_start, targets, link_count, count)
