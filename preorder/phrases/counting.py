"""From the places where source phrases occur to their distinct pairs."""

from typing import NamedTuple

import numpy as np

from preorder.core.blocks import row_blocks
from preorder.core.compiled import hot, inline, subroutine
from preorder.core.hashing import mix
from preorder.core.integers import wide
from preorder.core.links import SOURCE
from preorder.core.prefetch import prefetch
from preorder.core.ragged import Ragged
from preorder.phrases.borrowed import takes_negation
from preorder.phrases.cells import (
    Corpus,
    Sentence,
    Sheet,
    corpus_of,
    lexical_weight,
    new_sheet,
    prefetch_pair,
    side_start,
    unpack,
    word_at,
)
from preorder.phrases.corpora import Corpora
from preorder.phrases.extraction import (
    LINK_STRIDE,
    MOST_WIDENINGS,
    Box,
    Extraction,
    box_of_source,
    is_consistent,
    is_supported,
    link_bits,
    mask_count,
    mask_counts,
    tuple_at,
    widest_target,
)
from preorder.phrases.faithfulness import DROP, FIRM_COUNT, KEEP, Rules, verdict
from preorder.phrases.orientation import ORIENTATIONS, backward_orientation, forward_orientation
from preorder.phrases.target_counts import (
    TargetCounts,
    ended_key,
    find_row,
    home_slot,
    source_keys,
)

SAMPLE = 10_000  # places of one phrase in one corpus, at most; more would change no choice

PAIR = np.dtype(
    [
        ("links", "i8"),
        ("source_start", "i4"),
        ("target_start", "i4"),
        ("seen", "i4"),  # in the sample
        ("weight", "f4"),  # its count in all, at its corpora's weights
        ("heaviest", "f4"),  # of those corpora
        ("mean_weight", "f4"),
        ("target_weight", "f4"),  # of all the pairs of its target phrase
        ("target_partners", "f4"),  # distinct source phrases seen with the target phrase
        ("inverse_lexical", "f4"),
        ("direct_lexical", "f4"),
        ("orientations", f"{2 * ORIENTATIONS}f4"),  # as seen, at their corpora's weights
        ("source_length", "u1"),
        ("target_length", "u1"),
        ("verdict", "u1"),
    ],
    align=True,
)
_OCCURRENCE = np.dtype(
    [
        ("key", "i8"),  # of its target phrase
        ("links", "i8"),
        *((name, "i8") for name in ("source_start", "target_start", "target_length")),
        *((name, "i4") for name in ("corpus", "backward", "forward")),
        ("rivals", "i4"),  # the pairs of its target phrase in this place
        ("pair", "i4"),
        ("alike", "i4"),  # for the first occurrence with a pair's links, how many have them
        ("weight", "f4"),  # the places that it stands for
    ],
    align=True,
)
_SAMPLED = np.dtype([("place", "i4"), ("corpus", "i4"), ("weight", "f4")], align=True)
_FREE = -1
_PLACES_AT_ONCE = 1 << 16

# The place of each set of positions, as a bit mask, among all such sets as sorted lists.
_SET_RANKS = np.argsort(
    sorted(
        range(1 << LINK_STRIDE), key=lambda bits: [i for i in range(LINK_STRIDE) if bits >> i & 1]
    )
).astype(np.uint64)


class Indexed(NamedTuple):
    """All that finds a phrase's pairs."""

    corpus: Corpus
    suffixes: Ragged  # the source's places, sorted, in a row for each first word
    corpora: Corpora
    extraction: Extraction
    reordering: int
    targets: TargetCounts
    rules: Rules  # without words, if every pair is allowed


class _Work(NamedTuple):
    sheet: Sheet
    occurrences: np.ndarray  # of one phrase
    slots: np.ndarray  # two hash tables of those: by target phrase, and by that and links
    usual: np.ndarray  # for each pair, an occurrence with its commonest links, for each direction
    words: np.ndarray  # room for one pair's


def batches(index: Indexed, phrases: np.ndarray) -> list[np.ndarray]:
    """Runs of phrases whose pairs are few enough to be held at once. There is always one."""
    offsets = np.append(0, _sample_sizes(index, phrases).cumsum())
    if offsets[-1] <= _PLACES_AT_ONCE:
        return [phrases]
    return [phrases[rows.start : rows.stop] for rows in row_blocks(offsets, _PLACES_AT_ONCE)]


def _sample_sizes(index: Indexed, phrases: np.ndarray) -> np.ndarray:
    return np.minimum(phrases["stop"] - phrases["first"], SAMPLE * len(index.corpora.stops))


def count_pairs(index: Indexed, phrases: np.ndarray) -> Ragged:
    """A row of `PAIR` for each phrase."""
    corpora, offsets = len(index.corpora.stops), np.zeros(len(phrases) + 1, np.int64)
    sizes = _sample_sizes(index, phrases)
    samples = Ragged(np.empty(sizes.sum(), _SAMPLED), offsets.copy())
    _sample(index.suffixes.values, index.corpora, phrases, samples, np.empty((2, corpora)))
    most = MOST_WIDENINGS * int(sizes.max(initial=1))
    work = _Work(
        new_sheet(),
        np.empty(most, _OCCURRENCE),
        np.empty((2, 4 * most), np.int32),
        np.empty((2, most), np.int32),
        np.empty((2, LINK_STRIDE), np.int32),
    )
    pairs, done = np.empty(most + 4 * len(samples.values), PAIR), 0
    while (done := _count(index, phrases, samples, work, Ragged(pairs, offsets), done)) < len(
        phrases
    ):
        pairs = np.concatenate([pairs, pairs])
    return Ragged(pairs[: offsets[-1]], offsets)


@hot
def _sample(
    suffixes: np.ndarray, corpora: Corpora, phrases: np.ndarray, samples: Ragged, room: np.ndarray
) -> None:
    """Evenly spaced places from each corpus, so that a large one does not hide a small one."""
    totals, passed, size = room[0], room[1], 0
    for number in range(len(phrases)):
        places = suffixes[phrases[number].first : phrases[number].stop]
        for corpus in range(len(totals)):
            totals[corpus] = passed[corpus] = 0
        for place in places:
            totals[corpus_of(corpora, place)] += 1
        for place in places:
            corpus = corpus_of(corpora, place)
            wanted = min(totals[corpus], SAMPLE)
            passed[corpus] += wanted
            if passed[corpus] >= totals[corpus]:
                passed[corpus] -= totals[corpus]
                taken, size = samples.values[size], size + 1
                taken.place, taken.corpus, taken.weight = place, corpus, totals[corpus] / wanted
        samples.offsets[number + 1] = size


@hot
def _count(
    index: Indexed, phrases: np.ndarray, samples: Ragged, work: _Work, pairs: Ragged, done: int
) -> int:
    """Go on from the phrases that are done, while there is room. Returns how many are done then."""
    last = samples.offsets[-1] - 1
    while done < len(phrases) and pairs.offsets[done] + len(work.occurrences) <= len(pairs.values):
        found, length = wide(0), wide(phrases[done].length)
        for i in range(samples.offsets[done], samples.offsets[done + 1]):
            prefetch_pair(index.corpus, wide(samples.values[min(i + 3, last)].place))
            found = _extract(index, samples.values[i], length, work, found)
        first = pairs.offsets[done]
        count = _merge(index, work, found, pairs.values[first:])
        for number in range(count):
            _describe(index, work, number, length, pairs.values[first + number])
        pairs.offsets[done + 1], done = first + count, done + 1
    return done


@inline
def _extract(index: Indexed, sampled: np.record, length: int, work: _Work, found: int) -> int:
    corpus, sheet, longest = index.corpus, work.sheet, index.extraction.max_length
    place, target_masks = wide(sampled.place), index.extraction.target_masks
    sentence = unpack(corpus, side_start(corpus, place), sheet)
    first = place - sentence.source_start
    if index.extraction.tuples:
        tight = tuple_at(sheet, sentence, SOURCE, first)
        if tight.source_first != first or tight.source_last != first + length - 1:
            return found
        leftmost, rightmost = tight[2:]
    else:
        tight = box_of_source(sheet, first, first + length - 1)
        if not is_consistent(sheet, tight):
            return found
        leftmost, rightmost = widest_target(sheet, sentence, tight)
    masks = mask_counts(corpus, index.extraction.source_masks, place, length)
    is_all_supported, links = is_supported(sheet, sentence, tight), link_bits(sheet, tight)
    forwards = known = rivals = 0  # two bits and one for each word that the target grows by
    for start in range(max(leftmost, tight.target_last + 1 - longest), tight.target_first + 1):
        backward, target_start = -1, sentence.target_start + start
        key = its_masks = 0
        for last in range(start - 1, min(rightmost + 1, start + longest)):
            if last >= start:
                word = word_at(corpus, sentence.target_start + last)
                key, its_masks = mix(key, word), its_masks + mask_count(target_masks, word)
            box, grown = Box(first, tight.source_last, start, last), last - tight.target_last
            if grown < 0 or its_masks != masks:
                continue
            if not (is_all_supported or is_supported(sheet, sentence, box)):
                continue
            if takes_negation(index.rules, corpus, sentence, box):
                continue
            if backward < 0:
                backward = backward_orientation(sheet, sentence, box, index.reordering)
            if not known >> grown & 1:
                forwards |= forward_orientation(sheet, sentence, box, index.reordering) << 2 * grown
                known |= 1 << grown
            rivals = rivals or _rivals(index, sheet, sentence, box)
            new, found = work.occurrences[found], found + 1
            new.backward, new.forward = backward, forwards >> 2 * grown & 3
            new.source_start, new.corpus, new.weight = sampled.place, sampled.corpus, sampled.weight
            new.target_start, new.target_length = target_start, last + 1 - start
            new.key, new.rivals = ended_key(key, last + 1 - start), rivals
            new.links = links << tight.target_first - start
            prefetch(index.targets.slots, home_slot(index.targets.slots, new.key))
    return found


@inline
def _rivals(index: Indexed, sheet: Sheet, sentence: Sentence, box: Box) -> int:
    """The same for each of a place's pairs, whose targets differ only in unlinked words."""
    first, last = box.source_first, box.source_last
    if not index.extraction.tuples:
        first, last = sentence.source_length, -1
        for at in sheet.positions[box.target_first : box.target_last + 1]:
            first, last = min(first, at.first_source), max(last, at.last_source)
    tight, no_keys = Box(first, last, box.target_first, box.target_last), index.corpora.stops[:0]
    return source_keys(index.corpus, index.extraction, sheet, sentence, tight, no_keys)


@inline
def _merge(index: Indexed, work: _Work, found: int, pairs: np.ndarray) -> int:
    """Count the occurrences by pair, and choose each one's links. Returns the number of pairs."""
    size, count, occurrences = 2, 0, work.occurrences
    while size < 2 * found:
        size *= 2
    for slot in range(size):
        work.slots[0, slot] = work.slots[1, slot] = _FREE
    for number in range(found):
        new = occurrences[number]
        first = _first_like(occurrences, work.slots[0, :size], number, False)
        if first == number:
            new.pair, count = count, count + 1
            _clear(pairs[new.pair])
            work.usual[0, new.pair] = work.usual[1, new.pair] = number
        new.pair, new.alike = occurrences[first].pair, 0
        pair, weight = pairs[new.pair], index.corpora.weights[new.corpus]
        pair.seen, pair.heaviest = pair.seen + 1, max(pair.heaviest, weight)
        pair.weight += weight * new.weight
        pair.mean_weight += (weight - pair.mean_weight) / pair.seen
        pair.orientations[new.backward] += weight
        pair.orientations[ORIENTATIONS + new.forward] += weight
        variant = first
        if new.links != occurrences[first].links:
            variant = _first_like(occurrences, work.slots[1, :size], number, True)
        occurrences[variant].alike += 1
        if occurrences[variant].alike < pair.seen:
            _prefer(occurrences, variant, LINK_STRIDE, 1, work.usual[0])
            _prefer(occurrences, variant, 1, LINK_STRIDE, work.usual[1])
    return count


@inline
def _clear(pair: np.record) -> None:
    pair.seen = pair.weight = pair.heaviest = pair.mean_weight = 0
    for k in range(2 * ORIENTATIONS):
        pair.orientations[k] = 0


@inline
def _first_like(occurrences: np.ndarray, slots: np.ndarray, number: int, by_links: bool) -> int:
    new = occurrences[number]
    slot = (mix(new.key, new.links) if by_links else new.key) >> 8 & len(slots) - 1
    while slots[slot] != _FREE:
        old = occurrences[slots[slot]]
        if old.key == new.key and (old.links == new.links or not by_links):
            return slots[slot]
        slot = slot + 1 & len(slots) - 1
    slots[slot] = number
    return number


@inline
def _prefer(
    occurrences: np.ndarray, variant: int, word_step: int, link_step: int, usual: np.ndarray
) -> None:
    new = occurrences[variant]
    old = occurrences[usual[new.pair]]
    if new.alike > old.alike or (
        new.alike == old.alike
        and new.links != old.links
        and _tie_rank(new.links, word_step, link_step) > _tie_rank(old.links, word_step, link_step)
    ):
        usual[new.pair] = variant


@subroutine
def _tie_rank(links: int, word_step: int, link_step: int) -> np.uint64:
    """Moses breaks ties by comparing, word by word, the lists of positions linked to each."""
    rank = np.uint64(0)
    for word in range(LINK_STRIDE):
        linked = 0
        for other in range(LINK_STRIDE):
            linked |= (links >> (word * word_step + other * link_step) & 1) << other
        rank = rank << np.uint64(LINK_STRIDE) | _SET_RANKS[linked]
    return rank


@inline
def _describe(index: Indexed, work: _Work, number: int, length: int, pair: np.record) -> None:
    corpus = index.corpus
    inverse, direct = (
        work.occurrences[work.usual[0, number]],
        work.occurrences[work.usual[1, number]],
    )
    pair.source_start, pair.source_length, pair.links = direct.source_start, length, direct.links
    pair.target_start, pair.target_length = direct.target_start, direct.target_length
    pair.verdict = KEEP
    if len(index.rules.source):
        source, target = work.words[0, :length], work.words[1, : direct.target_length]
        for i in range(len(source)):
            source[i] = word_at(corpus, direct.source_start + i)
        for i in range(len(target)):
            target[i] = word_at(corpus, direct.target_start + i)
        pair.verdict = verdict(index.rules, source, target, pair.seen >= FIRM_COUNT)
    if pair.verdict != DROP:
        pair.inverse_lexical = lexical_weight(corpus, inverse.source_start, length)
        pair.direct_lexical = lexical_weight(corpus, direct.target_start, direct.target_length)
        row, rows = find_row(index.targets, direct.key), index.targets.rows
        own_weight = direct.rivals * index.corpora.weights[direct.corpus]
        pair.target_weight = rows[row, 0] if row else own_weight
        pair.target_partners = rows[row, 1] if row else direct.rivals
