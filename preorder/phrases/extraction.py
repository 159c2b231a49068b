"""The phrase pairs that are consistent with a sentence's links (Och and Ney 2004), span by span.

A box is tight if both its target's ends are linked, or both its source's. The pairs of a span are
its tight box, widened over the unlinked words on the other side.
"""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import inline
from preorder.core.links import SOURCE, TARGET
from preorder.phrases.cells import Corpus, Sentence, Sheet, word_at
from preorder.phrases.tuples import tuple_stops

LINK_STRIDE = 8  # a pair's link (source, target) is bit `source * LINK_STRIDE + target`
MOST_WIDENINGS = LINK_STRIDE * (LINK_STRIDE + 1) // 2


class Box(NamedTuple):
    """A source and a target span, with both ends included."""

    source_first: int
    source_last: int
    target_first: int
    target_last: int


class Extraction(NamedTuple):
    """Which boxes are pairs."""

    max_length: int
    tuples: bool
    source_masks: np.ndarray  # for each word, 0 or its mask's number from 1
    target_masks: np.ndarray


@inline
def box_of_source(sheet: Sheet, first: int, last: int) -> Box:
    """Its target is empty if no word of the span is linked."""
    low, high, at = 1 << 8, -1, sheet.positions
    for link in range(at[first].source_links_before, at[last + 1].source_links_before):
        low, high = min(low, sheet.entries[link, TARGET]), max(high, sheet.entries[link, TARGET])
    return Box(first, last, low, high)


@inline
def with_target(sheet: Sheet, box: Box, target: int) -> Box:
    """Take in a target word next to the box, and the source words that it is linked to."""
    word = sheet.positions[target]
    first, last = min(box.source_first, word.first_source), max(box.source_last, word.last_source)
    return Box(first, last, min(box.target_first, target), max(box.target_last, target))


@inline
def empty_box(sentence: Sentence, target: int) -> Box:
    return Box(sentence.source_length, -1, target, target)


@inline
def is_consistent(sheet: Sheet, box: Box) -> bool:
    """For a tight box: it must have links, and both its spans the same."""
    if box.source_last < 0 or box.target_last < 0:
        return False
    links = _target_links(sheet, box.target_first, box.target_last)
    return links == _source_links(sheet, box.source_first, box.source_last)


@inline
def _source_links(sheet: Sheet, first: int, last: int) -> int:
    at = sheet.positions
    return at[last + 1].source_links_before - at[first].source_links_before


@inline
def _target_links(sheet: Sheet, first: int, last: int) -> int:
    at = sheet.positions
    return at[last + 1].target_links_before - at[first].target_links_before


@inline
def widest_source(sheet: Sheet, sentence: Sentence, box: Box) -> tuple[int, int]:
    """The source span with the unlinked words on both sides of it."""
    first, last = box.source_first, box.source_last
    while first > 0 and _source_links(sheet, first - 1, first - 1) == 0:
        first -= 1
    while last + 1 < sentence.source_length and _source_links(sheet, last + 1, last + 1) == 0:
        last += 1
    return first, last


@inline
def widest_target(sheet: Sheet, sentence: Sentence, box: Box) -> tuple[int, int]:
    first, last = box.target_first, box.target_last
    while first > 0 and sheet.positions[first - 1].last_source < 0:
        first -= 1
    while last + 1 < sentence.target_length and sheet.positions[last + 1].last_source < 0:
        last += 1
    return first, last


@inline
def is_linked(sheet: Sheet, sentence: Sentence, source: int, target: int) -> bool:
    """The two positions before the sentence count as linked, and so do the two after it."""
    if not (0 <= source < sentence.source_length and 0 <= target < sentence.target_length):
        is_end = source == sentence.source_length and target == sentence.target_length
        return is_end or source == target == -1
    found, at = False, sheet.positions
    for link in range(at[source].source_links_before, at[source + 1].source_links_before):
        found |= sheet.entries[link, TARGET] == target
    return found


@inline
def tuple_at(sheet: Sheet, sentence: Sentence, side: int, position: int) -> Box:
    """The tuple that holds a word, or with no source at all, an empty box."""
    links, lengths = (
        sheet.entries[: sentence.link_count],
        (sentence.source_length, sentence.target_length),
    )
    starts = stops = (0, 0)
    while stops[side] <= position and stops[SOURCE] < lengths[SOURCE]:
        starts, stops = stops, tuple_stops(links, stops, lengths)
    return Box(starts[SOURCE], stops[SOURCE] - 1, starts[TARGET], stops[TARGET] - 1)


@inline
def link_bits(sheet: Sheet, box: Box) -> int:
    bits, at = 0, sheet.positions
    first, stop = at[box.source_first], at[box.source_last + 1]
    for link in range(first.source_links_before, stop.source_links_before):
        source = sheet.entries[link, SOURCE] - box.source_first
        bits |= 1 << (source * LINK_STRIDE + sheet.entries[link, TARGET] - box.target_first)
    return bits


@inline
def mask_counts(corpus: Corpus, masks: np.ndarray, start: int, length: int) -> int:
    """Equal for two phrases that hold each placeholder equally often."""
    counts = 0
    for place in range(start, start + length):
        counts += mask_count(masks, word_at(corpus, place))
    return counts


@inline
def mask_count(masks: np.ndarray, word: int) -> int:
    return 1 << 8 * masks[np.uint64(word)] >> 8


@inline
def is_supported(sheet: Sheet, sentence: Sentence, box: Box) -> bool:
    """Whether the box holds a support of each of its source words that needs one."""
    lacking = supported = -1
    for entry in range(sentence.link_count + 1, sentence.entry_count):
        source, target = sheet.entries[entry, SOURCE], sheet.entries[entry, TARGET]
        if box.source_first <= source <= box.source_last and source != supported:
            if lacking >= 0 and lacking != source:
                return False
            is_inside = box.target_first <= target <= box.target_last
            lacking, supported = (-1, source) if is_inside else (source, supported)
    return lacking < 0
