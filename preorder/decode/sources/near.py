"""The pairs of a sentence's near matches, which have a bonus and may be of any length."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.integers import wide
from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.decode.features import Feature, Weights
from preorder.decode.inputs import Inputs
from preorder.decode.records import ORIENTATION_SCORES, record
from preorder.decode.settings import MAX_DISTORTION_LIMIT
from preorder.decode.sources.interface import Candidates, Matches, add_match
from preorder.decode.sources.table import TRANSLATION
from preorder.messages.masks import is_mask
from preorder.phrases import near
from preorder.phrases.cells import MAX_SENTENCE, Sentence, Sheet, new_sheet, unpack, word_at
from preorder.phrases.counting import Indexed
from preorder.phrases.extraction import box_of_source, is_consistent
from preorder.phrases.index import PhraseIndex
from preorder.phrases.spelling import Spelt

NEAR_MATCH = Feature("near_match", (0.0,))
"""The mean length of such a pair's two sides, times a share that grows to 1 with the likeness."""

_NEIGHBOURS = 2
_SHORT = 7  # words; of the longer spans that start at one arc, only the longest are offered
_SEEN_ONCE = -2.3  # the log probability that smoothing leaves to a phrase's only pair
_MASK_SIZE = 3  # characters, as in `%s `
_LENGTH_SHIFT, _SIMILARITY_SHIFT, _STEPS = 31, 37, 100  # of a key, which starts with a place
_STEP = record(arc="i8", stop="i8", has_longer="i8")


class _Graphs(NamedTuple):
    words: np.ndarray  # of each arc, in the index's vocabulary
    offsets: np.ndarray  # each sentence's arcs
    successors: np.ndarray
    is_main: np.ndarray  # whether an arc stays on the main path
    sizes: np.ndarray  # of each sentence, in characters


class _Room(NamedTuple):
    comparing: near.Comparing
    neighbours: np.ndarray
    sheet: Sheet
    steps: np.ndarray
    main_path: np.ndarray


@dataclass(frozen=True)
class NearSource:
    index: PhraseIndex
    features = (TRANSLATION, NEAR_MATCH)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.index.target_vocabulary

    @cached_property
    def _sizes(self) -> np.ndarray:
        return _sizes(self.index.source_vocabulary.words)

    def match(self, inputs: Inputs, translated: np.ndarray) -> Matches:
        arcs, text = inputs.graphs.arcs, inputs.text.sentences
        words = self.index.source_vocabulary.encode(inputs.words)[inputs.arc_words]
        sizes = np.add.reduceat(_sizes(inputs.words), text.offsets[:-1], dtype=np.int64)
        graphs = _Graphs(words, arcs.offsets, inputs.successors, arcs.values["detour"] == 0, sizes)
        common = np.empty(len(words) + 1, np.int64)
        room = _Room(
            near.Comparing(self._sizes, np.zeros(len(self._sizes), np.int16), common),
            np.empty(_NEIGHBOURS, near.NEIGHBOUR),
            new_sheet(),
            np.empty(MAX_DISTORTION_LIMIT, _STEP),
            np.empty_like(words),
        )
        walk = partial(_match, self.index.arrays, graphs, room)
        return Matches.collect(walk, 8 * len(words), MAX_DISTORTION_LIMIT)

    def candidates(self, inputs: Inputs, matches: Matches) -> Candidates:
        assert matches.keys is not None
        keys, rows = matches.keys, near.WIDENINGS * len(matches.keys)
        most_links = near.WIDENINGS * len(matches.paths.values) * MAX_SENTENCE
        words, links, values, orientations = spelt = Spelt(
            Ragged(np.empty(rows * MAX_SENTENCE, np.int32), np.zeros(rows + 1, np.int64)),
            Ragged(np.empty((most_links, 2), np.uint8), np.zeros(rows + 1, np.int64)),
            np.zeros((rows, TRANSLATION.width + 1), np.float32),
            np.empty((rows, ORIENTATION_SCORES), np.float32),
        )
        spans = matches.paths.with_values(keys & (1 << _LENGTH_SHIFT) - 1)
        offsets, room = np.zeros(len(keys) + 1, np.int64), np.empty((2, MAX_SENTENCE), np.int32)
        near.spell_spans(self.index.arrays, spans, new_sheet(), room, spelt, offsets)
        kept, counts = range(offsets[-1]), np.diff(offsets)
        words, links, values = words.take(kept), links.take(kept), values[: len(kept)]
        values[:, 0:3:2] = _SEEN_ONCE
        margins = (keys >> _SIMILARITY_SHIFT) / _STEPS - near.LEAST_SIMILARITY
        closeness = (margins / (1 - near.LEAST_SIMILARITY)).repeat(counts)
        values[:, -1] = closeness**4 * (spans.lengths.repeat(counts) + words.lengths) / 2
        return Candidates(offsets, words, links, values, orientations[: len(kept)])


def near_weights(weights: Weights, bonus: float) -> Weights:
    """With that of near matches. A `bonus` of 1 is worth a nat of every model, for each word."""
    unit = np.abs([*weights[TRANSLATION.name], *weights["language_model"]]).sum()
    return weights | {NEAR_MATCH.name: [bonus * float(unit)]}


def _sizes(words: Iterable[str]) -> np.ndarray:
    return np.array([_MASK_SIZE if is_mask(word) else len(word) + 1 for word in words], np.int32)


@hot
def _match(index: Indexed, graphs: _Graphs, room: _Room, found: Matches) -> int:
    count = wide(0)
    for row in range(len(graphs.sizes)):
        for each in room.neighbours:
            each.similarity, each.start = near.LEAST_SIMILARITY, 0
        words = room.main_path[: _follow_main_path(graphs, row, room.main_path)]
        near.find_neighbours(index, words, graphs.sizes[row], room.comparing, room.neighbours)
        for each in room.neighbours:
            if each.start:
                sentence = unpack(index.corpus, each.start, room.sheet)
                for place in range(each.start, each.start + sentence.source_length):
                    key = place | round(each.similarity * _STEPS) << _SIMILARITY_SHIFT
                    room.steps[0].arc = graphs.offsets[row] - 1
                    room.steps[0].stop = graphs.offsets[row + 1]
                    count = _walk(index, graphs, room, sentence, key, found, count)
    return count


@inline
def _follow_main_path(graphs: _Graphs, row: int, words: np.ndarray) -> int:
    arc, stop, length = graphs.offsets[row], graphs.offsets[row + 1], 0
    while arc < stop:
        if graphs.is_main[arc]:
            words[length], length = graphs.words[arc], length + 1
            arc, stop = graphs.successors[arc, 0], graphs.successors[arc, 1]
        else:
            arc += 1
    return length


@inline
def _walk(
    index: Indexed,
    graphs: _Graphs,
    room: _Room,
    sentence: Sentence,
    key: int,
    found: Matches,
    count: int,
) -> int:
    """Follow the graph along the neighbour's words from the key's place, depth first."""
    steps, depth, place = room.steps, 0, key & (1 << _LENGTH_SHIFT) - 1
    first = place - sentence.source_start
    while True:
        step = steps[depth]
        step.arc += 1
        if step.arc < step.stop:
            if graphs.words[step.arc] != word_at(index.corpus, place + depth):
                continue
            step.has_longer = False
            if depth + 1 < len(steps):
                depth += 1
                steps[depth].arc = graphs.successors[step.arc, 0] - 1
                steps[depth].stop = graphs.successors[step.arc, 1]
                continue
        elif (depth := depth - 1) < 0:
            return count
        is_pair = is_consistent(room.sheet, box_of_source(room.sheet, first, first + depth))
        if depth:
            steps[depth - 1].has_longer |= is_pair or steps[depth].has_longer != 0
        if is_pair and (depth < _SHORT or not steps[depth].has_longer):
            count = add_match(found, count, key | depth + 1 << _LENGTH_SHIFT, steps[: depth + 1])
