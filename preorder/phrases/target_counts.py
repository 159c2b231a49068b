"""How many pairs each target phrase is in, which its inverse probabilities need.

A phrase that is extracted from one place shows that there. The others are in a hash table, by their
fingerprints. One in about a million million lookups meets another phrase's.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import inline, kernel, subkernel
from preorder.core.hashing import mix
from preorder.core.links import TARGET
from preorder.core.parallel import chunks
from preorder.core.scratch import RecordFile, scratch_array
from preorder.core.suffixes import sort_keys
from preorder.phrases.cells import (
    Corpus,
    Sentence,
    Sheet,
    corpus_of,
    end_word,
    new_sheet,
    prefetch_pair,
    side_start,
    unpack,
    word_at,
)
from preorder.phrases.codebook import Codebook, Spans
from preorder.phrases.corpora import Corpora
from preorder.phrases.extraction import (
    MOST_WIDENINGS,
    Box,
    Extraction,
    empty_box,
    is_consistent,
    mask_counts,
    tuple_at,
    widest_source,
    with_target,
)
from preorder.phrases.suffixes import Block

HIGH_COUNT = 10  # pairs are told apart by their counts up to this one

_ROW_BITS = 22  # of a slot, below the fingerprint
_ROWS = (1 << _ROW_BITS) - 1
_LOAD = 0.8
_SOURCES_KEPT = 1 << 21  # of one target phrase; from those, its partners are estimated
_ENTRY = np.dtype([("key", "i8"), ("row", "i4")])


class TargetCounts(NamedTuple):
    slots: np.ndarray  # int64: a fingerprint and a row, or 0
    rows: np.ndarray  # float32: the pairs' weight, and their distinct sources. Row 0 is not used.


class Counted(NamedTuple):
    keys: np.ndarray
    rows: np.ndarray
    count_of_counts: np.ndarray  # how many distinct pairs occur 0, 1... HIGH_COUNT or more times


class _Open(NamedTuple):
    """For each length, the target phrase whose places are being read."""

    sources: np.ndarray  # the keys of its pairs' source phrases
    pairs: np.ndarray
    weights: np.ndarray  # of those pairs
    places: np.ndarray  # from which it was extracted
    keys: np.ndarray


def count_targets(
    corpus: Corpus, corpora: Corpora, extraction: Extraction, block: Block
) -> Counted:
    counted = _count(corpus, corpora, extraction, block, new_sheet())
    if corpora.weights.min() < 1:  # four digits will do, and keep the distinct rows few
        counted.rows[:, 0].view(np.int32)[:] &= -1 << 12
    return counted


def join_counts(parts: Iterable[Counted], scratch: Path | None) -> tuple[TargetCounts, np.ndarray]:
    """The table, and the count of counts."""
    file, rows = RecordFile(_ENTRY, scratch), Codebook()
    rows.encode(Spans.of_matrix(np.zeros((1, 2), np.int32)))
    count_of_counts = np.zeros(HIGH_COUNT + 1, np.int64)
    for part in parts:
        entries = np.empty(len(part.keys), _ENTRY)
        entries["key"], entries["row"] = part.keys, rows.encode(Spans.of_matrix(part.rows))
        file.append(entries)
        count_of_counts += part.count_of_counts
    assert rows.entries.row_count <= _ROWS, "more would take billions of words"
    slots = scratch_array(int(len(file) / _LOAD) + 1, np.int64, scratch)
    for some in chunks(len(file), 1 << 20):
        _insert(slots, file.read([(some.start, some.stop)]))
    return TargetCounts(slots, rows.entries.values.view(np.float32).reshape(-1, 2)), count_of_counts


@inline
def phrase_key(corpus: Corpus, start: int, length: int) -> int:
    key = 0
    for place in range(start, start + length):
        key = mix(key, word_at(corpus, place))
    return ended_key(key, length)


@inline
def ended_key(words: int, length: int) -> int:
    """From the mix of a phrase's words."""
    return mix(words, length)


@inline
def home_slot(slots: np.ndarray, key: int) -> int:
    return (key & 0x7FFFFFFF) * len(slots) >> 31


@inline
def find_row(counts: TargetCounts, key: int) -> int:
    """0 if the phrase is extracted from one place only."""
    return counts.slots[_find_slot(counts.slots, key)] & _ROWS


@inline
def _find_slot(slots: np.ndarray, key: int) -> int:
    slot = home_slot(slots, key)
    while slots[slot] and (slots[slot] ^ key) & ~_ROWS:
        slot = slot + 1 if slot + 1 < len(slots) else 0
    return slot


@kernel
def _insert(slots: np.ndarray, entries: np.ndarray) -> None:
    for entry in entries:
        slots[_find_slot(slots, entry.key)] = entry.key & ~_ROWS | entry.row


@inline
def source_keys(
    corpus: Corpus,
    extraction: Extraction,
    sheet: Sheet,
    sentence: Sentence,
    box: Box,
    keys: np.ndarray,
) -> int:
    """Count the pairs of a tuple, or of a consistent box whose source is tight.

    Their sources' keys are written where there is room.
    """
    start, length = sentence.target_start + box.target_first, box.target_last + 1 - box.target_first
    masks, count = mask_counts(corpus, extraction.target_masks, start, length), 0
    leftmost, rightmost = box[:2] if extraction.tuples else widest_source(sheet, sentence, box)
    longest = extraction.max_length
    for first in range(max(leftmost, box.source_last + 1 - longest), box.source_first + 1):
        for last in range(box.source_last, min(rightmost + 1, first + longest)):
            start, length = sentence.source_start + first, last + 1 - first
            if mask_counts(corpus, extraction.source_masks, start, length) == masks:
                if count < len(keys):
                    keys[count] = phrase_key(corpus, start, length)
                count += 1
    return count


@kernel
def _count(
    corpus: Corpus, corpora: Corpora, extraction: Extraction, block: Block, sheet: Sheet
) -> Counted:
    longest, size = extraction.max_length, len(block.places)
    room = min(size * MOST_WIDENINGS, _SOURCES_KEPT)
    pairs, places, keys = np.zeros((3, longest), np.int64)
    # Beside a list comprehension, Numba drops as dead a store that goes through the tuple.
    weights = np.zeros(longest)
    phrases = _Open(np.empty((longest, room), np.int64), pairs, weights, places, keys)
    found, rows = [0 for _ in range(0)], [0.0 for _ in range(0)]  # typed for Numba
    count_of_counts = np.zeros(HIGH_COUNT + 1, np.int64)
    for i in range(size):
        prefetch_pair(corpus, block.places[min(i + 3, size - 1)] - 16)
        weight = corpora.weights[corpus_of(corpora, block.places[i])]
        _add_place(corpus, extraction, sheet, block.places[i], weight, phrases)
        for level in range(block.shared[i + 1] if i + 1 < size else 0, longest):
            if pairs[level]:
                sources = phrases.sources[level, : pairs[level]]
                partners = _count_distinct(sources, count_of_counts)
                if places[level] > 1 or partners < pairs[level]:
                    found.append(keys[level])
                    rows.append(weights[level])
                    rows.append(partners * pairs[level] // len(sources))
                pairs[level] = places[level] = weights[level] = 0
    return Counted(
        np.array(found), np.array(rows).astype(np.float32).reshape(-1, 2), count_of_counts
    )


@inline
def _add_place(
    corpus: Corpus, extraction: Extraction, sheet: Sheet, place: int, weight: float, phrases: _Open
) -> None:
    target_start = side_start(corpus, place)
    source_end = target_start - 1
    is_empty = word_at(corpus, source_end - 1) == end_word(corpus)
    sentence = unpack(corpus, source_end if is_empty else side_start(corpus, source_end), sheet)
    first = place - target_start
    box = (
        tuple_at(sheet, sentence, TARGET, first)
        if extraction.tuples
        else empty_box(sentence, first)
    )
    for level in range(min(extraction.max_length, sentence.target_length - first)):
        if extraction.tuples:
            is_pair = box.target_first == first and box.target_last == first + level
        else:
            box = with_target(sheet, box, first + level)
            is_pair = is_consistent(sheet, box)
        if is_pair:
            room = phrases.sources[level, phrases.pairs[level] :]
            count = source_keys(corpus, extraction, sheet, sentence, box, room)
            phrases.pairs[level] += count
            phrases.weights[level] += count * weight
            phrases.places[level] += count > 0
            phrases.keys[level] = phrase_key(corpus, place, level + 1)


@subkernel
def _count_distinct(keys: np.ndarray, count_of_counts: np.ndarray) -> int:
    sort_keys(keys)
    distinct = start = 0
    for i in range(1, len(keys) + 1):
        if i == len(keys) or keys[i] != keys[start]:
            count_of_counts[min(i - start, HIGH_COUNT)] += 1
            distinct, start = distinct + 1, i
    return distinct
