"""Finding the training sentences most like a new one, and their pairs of any length."""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline, subroutine
from preorder.core.integers import wide
from preorder.core.links import SOURCE, TARGET
from preorder.core.ragged import Ragged
from preorder.phrases.borrowed import takes_negation
from preorder.phrases.cells import (
    Corpus,
    Sentence,
    Sheet,
    header_of,
    lexical_weight,
    prefetch_pair,
    side_start,
    unpack,
    word_at,
)
from preorder.phrases.counting import Indexed
from preorder.phrases.extraction import (
    Box,
    box_of_source,
    is_consistent,
    is_supported,
    mask_counts,
    widest_target,
)
from preorder.phrases.faithfulness import KEEP, verdict
from preorder.phrases.orientation import (
    ORIENTATIONS,
    backward_orientation,
    forward_orientation,
    write_scores,
)
from preorder.phrases.spelling import Spelt
from preorder.phrases.suffixes import extend

NEIGHBOUR = np.dtype([("similarity", "f8"), ("start", "i8")])
LEAST_SIMILARITY = 0.5
WIDENINGS = 4  # of a span's target: by none, either or both of the runs of unlinked words beside it
_PLACES_TRIED = 24  # for the longest phrase that starts at each word


class Comparing(NamedTuple):
    sizes: np.ndarray  # of each source word, in characters
    bag: np.ndarray  # zeros, for each word
    common: np.ndarray  # room for a row of the table of common subsequences


@subroutine
def find_neighbours(
    index: Indexed, words: np.ndarray, size: int, room: Comparing, best: np.ndarray
) -> None:
    """Fill `best`, which comes with the least similarity and no starts. `size` is the words'."""
    corpus, suffixes = index.corpus, index.suffixes
    for word in words:
        room.bag[max(word, 0)] += word >= 0
    for start in range(len(words)):
        first = stop = wide(0)
        for length in range(min(index.extraction.max_length, len(words) - start)):
            further = extend(corpus, suffixes, first, stop, length, words[start + length])
            if further[0] == further[1]:
                break
            first, stop = further
        places = suffixes.values[first : stop : (stop - first) // _PLACES_TRIED + 1]
        for place in places:
            prefetch_pair(corpus, wide(place))
        for place in places:
            _consider(corpus, side_start(corpus, wide(place)), words, size, room, best)
    for word in words:
        room.bag[max(word, 0)] = 0


@inline
def _consider(
    corpus: Corpus, start: int, words: np.ndarray, size: int, room: Comparing, best: np.ndarray
) -> None:
    """Similarity is the share of their characters that two sentences have in common words.

    Those that are out of order count half.
    """
    for known in best:
        if known.start == start:
            return
    stop, shared = start + header_of(corpus, start).source_length, 0
    for place in range(start, stop):
        word = word_at(corpus, place)
        room.bag[word] -= 1
        size += room.sizes[word]
        shared += room.sizes[word] * (room.bag[word] >= 0)
    for place in range(start, stop):
        room.bag[word_at(corpus, place)] += 1
    if 2 * shared / size < best[-1].similarity:
        return
    similarity = (shared + _in_order(corpus, start, stop, words, room)) / size
    for known in best:
        if (similarity, start) > (known.similarity, known.start):
            known.similarity, similarity = similarity, known.similarity
            known.start, start = start, known.start


@inline
def _in_order(corpus: Corpus, start: int, stop: int, words: np.ndarray, room: Comparing) -> int:
    common = room.common
    for i in range(len(words) + 1):
        common[i] = 0
    for place in range(start, stop):
        word, diagonal = word_at(corpus, place), 0
        for i in range(len(words)):
            matched = (diagonal + room.sizes[word]) * (words[i] == word)
            diagonal = common[i + 1]
            common[i + 1] = max(matched, diagonal, common[i])
    return common[len(words)]


@hot
def spell_spans(
    index: Indexed, spans: Ragged, sheet: Sheet, room: np.ndarray, spelt: Spelt, offsets: np.ndarray
) -> None:
    """The pairs of source spans. `spans` has their places, and offsets that give their lengths.

    Their phrase probabilities are left as they are. `room` takes two rows of words.
    """
    corpus, row, sentence = index.corpus, 0, Sentence(0, 0, 0, 0, 0, 0)
    for span in range(len(spans.values)):
        place, length = spans.values[span], spans.offsets[span + 1] - spans.offsets[span]
        if not 0 <= place - sentence.source_start < sentence.source_length:
            sentence = unpack(corpus, side_start(corpus, place), sheet)
        first = place - sentence.source_start
        tight = box_of_source(sheet, first, first + length - 1)
        leftmost, rightmost = widest_target(sheet, sentence, tight)
        masks = mask_counts(corpus, index.extraction.source_masks, place, length)
        for sides in range(WIDENINGS * is_consistent(sheet, tight)):
            left, right = sides & 1, sides >> 1
            box = Box(
                first, tight[1], leftmost if left else tight[2], rightmost if right else tight[3]
            )
            is_new = (not left or box[2] < tight[2]) and (not right or box[3] > tight[3])
            if is_new and _is_allowed(index, sheet, sentence, box, masks):
                row += _spell(index, sheet, sentence, box, room, spelt, row)
        offsets[span + 1] = row


@inline
def _is_allowed(index: Indexed, sheet: Sheet, sentence: Sentence, box: Box, masks: int) -> bool:
    start, length = sentence.target_start + box.target_first, box.target_last + 1 - box.target_first
    its_masks = mask_counts(index.corpus, index.extraction.target_masks, start, length)
    if its_masks != masks or takes_negation(index.rules, index.corpus, sentence, box):
        return False
    return is_supported(sheet, sentence, box)


@inline
def _spell(
    index: Indexed,
    sheet: Sheet,
    sentence: Sentence,
    box: Box,
    room: np.ndarray,
    spelt: Spelt,
    row: int,
) -> bool:
    """Returns whether the pair is faithful, and so kept."""
    corpus, (words, links, values, orientations) = index.corpus, spelt
    start, target_start = sentence.source_start + box[0], sentence.target_start + box[2]
    source, target = room[0, : box[1] + 1 - box[0]], room[1, : box[3] + 1 - box[2]]
    for i in range(len(source)):
        source[i] = word_at(corpus, start + i)
    for i in range(len(target)):
        words.values[words.offsets[row] + i] = target[i] = word_at(corpus, target_start + i)
    if len(index.rules.source) and verdict(index.rules, source, target, row < 0) != KEEP:
        return False
    first = sheet.positions[box.source_first].source_links_before
    count = sheet.positions[box.source_last + 1].source_links_before - first
    for i in range(count):
        link = links.values[links.offsets[row] + i]
        link[SOURCE] = sheet.entries[first + i, SOURCE] - box.source_first
        link[TARGET] = sheet.entries[first + i, TARGET] - box.target_first
    words.offsets[row + 1] = words.offsets[row] + len(target)
    links.offsets[row + 1] = links.offsets[row] + count
    values[row, 1] = lexical_weight(corpus, start, len(source))
    values[row, 3] = lexical_weight(corpus, target_start, len(target))
    seen = room[0, : 2 * ORIENTATIONS]
    backward = backward_orientation(sheet, sentence, box, index.reordering)
    forward = ORIENTATIONS + forward_orientation(sheet, sentence, box, index.reordering)
    for k in range(len(seen)):
        seen[k] = k in (backward, forward)
    write_scores(seen, index.reordering, orientations[row])
    return True
