"""Finding the phrase pairs that are consistent with a word alignment (Och and Ney 2004)."""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.links import SOURCE, TARGET
from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.orientation import (
    BLOCK_FIRST,
    BLOCK_LAST,
    LINK,
    Box,
    backward_orientation,
    forward_orientation,
)
from preorder.phrases.settings import PhraseSettings, Units
from preorder.phrases.tuples import tuple_stops

LINK_STRIDE = 8  # a pair's link (source, target) is bit `source * LINK_STRIDE + target`
NOT_A_MASK = -1
_USUAL_OCCURRENCES_PER_WORD = 8

# Starts are indices into the corpus's values.
SPAN_FIELDS = [
    ("source_start", "i4"),
    ("target_start", "i4"),
    ("source_length", "u1"),
    ("target_length", "u1"),
]
OCCURRENCE = np.dtype([("links", "i8"), *SPAN_FIELDS, ("backward", "u1"), ("forward", "u1")])
_POSITION = np.dtype(
    [
        ("source_links_before", "i8"),
        ("target_links_before", "i8"),
        ("first_source", "i8"),  # that the target word is linked to
        ("last_source", "i8"),
    ]
)


class Masks(NamedTuple):
    """For each word of a vocabulary, NOT_A_MASK or a number that both languages share."""

    source: np.ndarray
    target: np.ndarray


class _Job(NamedTuple):
    corpus: AlignedCorpus
    masks: Masks
    max_length: int
    hierarchical: bool
    tuples: bool
    grid: np.ndarray  # the marks of `phrases.orientation`
    positions: np.ndarray
    found: np.ndarray  # as many occurrences as fit
    total: np.ndarray  # one number: how many there are


class _Sentence(NamedTuple):
    source_start: int
    source_length: int
    target_start: int
    target_length: int
    first_link: int
    link_count: int


def extract_occurrences(
    corpus: AlignedCorpus, rows: range, masks: Masks, settings: PhraseSettings, units: Units
) -> np.ndarray:
    """Every occurrence, in these sentences, of a pair whose sides hold the same placeholders."""
    part = corpus.take(rows)
    size = max(part.source.lengths.max(), part.target.lengths.max()) + 2
    grid, positions = np.zeros((size, size), np.int8), np.zeros(size, _POSITION)
    choices = settings.max_length, settings.reordering == "hier-mslr", units == "tuples"
    room = _USUAL_OCCURRENCES_PER_WORD * len(part.source.values)
    while True:
        found, total = np.empty(room, OCCURRENCE), np.zeros(1, np.int64)
        job = _Job(corpus, masks, *choices, grid, positions, found, total)
        _extract(job, rows.start, rows.stop)
        room = total.item()
        if room <= len(found):
            return found[:room]


@hot
def _extract(job: _Job, first_row: int, stop_row: int) -> None:
    source, target, links = job.corpus
    for row in range(first_row, stop_row):
        sentence = _Sentence(
            source.offsets[row],
            source.offsets[row + 1] - source.offsets[row],
            target.offsets[row],
            target.offsets[row + 1] - target.offsets[row],
            links.offsets[row],
            links.offsets[row + 1] - links.offsets[row],
        )
        _mark_links(job, sentence)
        if job.tuples:
            _add_tuples(job, sentence)
            continue
        if job.hierarchical:
            _mark_blocks(job, sentence)
        for first in range(sentence.target_length):
            box = Box(sentence.source_length, -1, first, first - 1)
            for _ in range(min(job.max_length, sentence.target_length - first)):
                box = _with_next_target(job, box)
                if _is_consistent(job, box):
                    _add_widenings(job, sentence, box)


@inline
def _mark_links(job: _Job, sentence: _Sentence) -> None:
    grid, positions, links = job.grid, job.positions, job.corpus.links.values
    for target in range(-1, sentence.target_length + 1):
        for source in range(-1, sentence.source_length + 1):
            grid[target, source] = 0
    grid[-1, -1] = grid[sentence.target_length, sentence.source_length] = LINK
    longer = max(sentence.source_length, sentence.target_length)
    for i in range(longer + 1):
        positions[i].source_links_before = positions[i].target_links_before = 0
        positions[i].first_source, positions[i].last_source = sentence.source_length, -1
    for link in range(sentence.first_link, sentence.first_link + sentence.link_count):
        source, target = links[link, SOURCE], links[link, TARGET]
        grid[target, source] = LINK
        positions[source + 1].source_links_before += 1
        positions[target + 1].target_links_before += 1
        positions[target].first_source = min(positions[target].first_source, source)
        positions[target].last_source = max(positions[target].last_source, source)
    for i in range(longer):
        positions[i + 1].source_links_before += positions[i].source_links_before
        positions[i + 1].target_links_before += positions[i].target_links_before


@inline
def _mark_blocks(job: _Job, sentence: _Sentence) -> None:
    for first in range(sentence.target_length):
        box = Box(sentence.source_length, -1, first, first - 1)
        for last in range(first, sentence.target_length):
            box = _with_next_target(job, box)
            if _is_consistent(job, box):
                leftmost, rightmost = _widest_source(job, sentence, box)
                for source in range(leftmost, box.source_first + 1):
                    job.grid[last, source] |= BLOCK_FIRST
                for source in range(box.source_last, rightmost + 1):
                    job.grid[last, source] |= BLOCK_LAST


@inline
def _with_next_target(job: _Job, box: Box) -> Box:
    """Take in one more target word, and the source words that it is linked to."""
    word = job.positions[box.target_last + 1]
    first, last = min(box.source_first, word.first_source), max(box.source_last, word.last_source)
    return Box(first, last, box.target_first, box.target_last + 1)


@inline
def _is_consistent(job: _Job, box: Box) -> bool:
    """The box holds all its target words' links: there must be some, and no others in its span."""
    at = job.positions
    links = at[box.target_last + 1].target_links_before - at[box.target_first].target_links_before
    return links > 0 and links == _source_links(job, box.source_first, box.source_last)


@inline
def _source_links(job: _Job, first: int, last: int) -> int:
    return job.positions[last + 1].source_links_before - job.positions[first].source_links_before


@inline
def _widest_source(job: _Job, sentence: _Sentence, box: Box) -> tuple[int, int]:
    """The source span with the unlinked words on both sides of it."""
    first, last = box.source_first, box.source_last
    while first > 0 and _source_links(job, first - 1, first - 1) == 0:
        first -= 1
    while last + 1 < sentence.source_length and _source_links(job, last + 1, last + 1) == 0:
        last += 1
    return first, last


@inline
def _add_widenings(job: _Job, sentence: _Sentence, tight: Box) -> None:
    leftmost, rightmost = _widest_source(job, sentence, tight)
    leftmost = max(leftmost, tight.source_last + 1 - job.max_length)
    for first in range(leftmost, tight.source_first + 1):
        for last in range(tight.source_last, min(rightmost + 1, first + job.max_length)):
            _add(job, sentence, Box(first, last, tight.target_first, tight.target_last))


@inline
def _add_tuples(job: _Job, sentence: _Sentence) -> None:
    links = job.corpus.links.values[sentence.first_link : sentence.first_link + sentence.link_count]
    source = target = 0
    while source < sentence.source_length:
        stops = tuple_stops(
            links, (source, target), (sentence.source_length, sentence.target_length)
        )
        if max(stops[SOURCE] - source, stops[TARGET] - target) <= job.max_length:
            _add(job, sentence, Box(source, stops[SOURCE] - 1, target, stops[TARGET] - 1))
        source, target = stops


@inline
def _add(job: _Job, sentence: _Sentence, box: Box) -> None:
    if _masks_agree(job, sentence, box):
        if job.total[0] < len(job.found):
            _describe(job, sentence, box, job.found[job.total[0]])
        job.total[0] += 1


@inline
def _masks_agree(job: _Job, sentence: _Sentence, box: Box) -> bool:
    """Each source mask is as frequent in the target, and the target has no further ones."""
    source, target = job.corpus.source.values, job.corpus.target.values
    start, target_start = sentence.source_start, sentence.target_start
    sources = range(start + box.source_first, start + box.source_last + 1)
    targets = range(target_start + box.target_first, target_start + box.target_last + 1)
    unmatched = 0
    for token in targets:
        unmatched += job.masks.target[target[token]] != NOT_A_MASK
    for token in sources:
        mask = job.masks.source[source[token]]
        if mask != NOT_A_MASK:
            surplus = 0
            for other in sources:
                surplus += job.masks.source[source[other]] == mask
            for other in targets:
                surplus -= job.masks.target[target[other]] == mask
            if surplus:
                return False
            unmatched -= 1
    return unmatched == 0


@inline
def _describe(job: _Job, sentence: _Sentence, box: Box, occurrence: np.record) -> None:
    occurrence.source_start = sentence.source_start + box.source_first
    occurrence.source_length = box.source_last + 1 - box.source_first
    occurrence.target_length = box.target_last + 1 - box.target_first
    # All empty targets lie in one place, so that they are counted together.
    occurrence.target_start = (sentence.target_start + box.target_first) * (
        occurrence.target_length > 0
    )
    occurrence.backward = backward_orientation(job.grid, sentence.source_length, box)
    occurrence.forward = forward_orientation(job.grid, sentence.source_length, box)
    links, bits = job.corpus.links.values, 0
    first = sentence.first_link + job.positions[box.source_first].source_links_before
    for link in range(first, first + _source_links(job, box.source_first, box.source_last)):
        source = links[link, SOURCE] - box.source_first
        bits |= 1 << (source * LINK_STRIDE + links[link, TARGET] - box.target_first)
    occurrence.links = bits
