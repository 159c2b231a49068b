"""Reading words, links and feature values off paths through the lattice."""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline, kernel
from preorder.decode.features import (
    BACKWARD,
    COPIED,
    COPY_PENALTY,
    DISTORTION,
    FEATURE_COUNT,
    FORWARD,
    LANGUAGE_MODEL,
    PATH,
    PHRASE_PENALTY,
    TRANSLATION,
    WORD_PENALTY,
)
from preorder.decode.options import score_in_context
from preorder.decode.orientation import backward_orientation, forward_orientation
from preorder.decode.records import NONE, Record, record
from preorder.decode.search import Search
from preorder.lm.lookup import advance
from preorder.phrases.lookup import (
    linked_source,
    orientation_score,
    target_word,
    translation_score,
)

# `word` is the table's target id, or NONE where source position `source` is copied. Otherwise
# `source` is a linked position, or NONE. `phrase` counts phrases in target order.
TARGET_WORD = record(word="i4", source="i4", phrase="i4")
SOURCE_WORD = record(position="i4", phrase="i4")


class Derivations(NamedTuple):
    """The translations of one input, best first, a row for each."""

    features: np.ndarray
    lengths: np.ndarray
    targets: np.ndarray  # TARGET_WORD; a row is valid up to its length
    sources: np.ndarray  # SOURCE_WORD, in the order in which they were translated


@kernel
def read_derivations(search: Search, paths: np.ndarray) -> Derivations:
    count, length = len(paths), search.chart.length
    derivations = Derivations(
        np.zeros((count, FEATURE_COUNT)),
        np.zeros(count, np.int64),
        np.empty((count, length * search.model.max_target_length), TARGET_WORD),
        np.empty((count, length), SOURCE_WORD),
    )
    for row in range(count):
        steps = 0
        while paths[row, steps] != NONE:
            steps += 1
        _score(search, paths[row], steps, derivations.features[row])
        derivations.lengths[row] = _spell(
            search, paths[row], steps, derivations.sources[row], derivations.targets[row]
        )
    return derivations


@hot
def _score(search: Search, path: np.ndarray, steps: int, features: np.ndarray) -> None:
    model, chart, options, lattice, _ = search
    state, last_entry = model.lm.start, NONE
    for step in range(steps - 1, -1, -1):
        edge = lattice.edges[path[step]]
        before, span = lattice.hypotheses[edge.previous], chart.spans[edge.span]
        option = options.records[edge.option]

        fluency, state = score_in_context(model.lm, options, edge.option, state)
        features[LANGUAGE_MODEL] += fluency
        features[WORD_PENALTY] -= option.length
        features[PHRASE_PENALTY] += 1
        features[DISTORTION] -= abs(span.start - before.stop)
        features[PATH] += span.path
        if last_entry != NONE:
            forward = forward_orientation(model.reordering, before, span)
            features[FORWARD + forward] += orientation_score(model.table, last_entry, 4 + forward)
        last_entry = option.entry
        if option.entry == NONE:
            features[COPIED] += COPY_PENALTY
            continue
        backward = backward_orientation(before, span)
        features[BACKWARD + backward] += orientation_score(model.table, option.entry, backward)
        for k in range(4):
            features[TRANSLATION + k] += translation_score(model.table, option.entry, k)
    features[LANGUAGE_MODEL] += advance(model.lm, state, model.lm.end_word)[0]


@hot
def _spell(
    search: Search, path: np.ndarray, steps: int, sources: np.ndarray, targets: np.ndarray
) -> int:
    table, read, written = search.model.table, 0, 0
    for phrase in range(steps):
        edge = search.lattice.edges[path[steps - 1 - phrase]]
        span, option = search.chart.spans[edge.span], search.options.records[edge.option]
        _list_positions(search.chart.spans, span, phrase, sources[read:])
        for i in range(option.length):
            target = targets[written + i]
            target.word, target.phrase, linked = NONE, phrase, 0
            if option.entry != NONE:
                target.word = target_word(table, option.entry, i)
                linked = linked_source(table, option.entry, i)
            target.source = sources[read + linked].position if linked != NONE else NONE
        read, written = read + span.length, written + option.length
    return written


@inline
def _list_positions(spans: np.ndarray, span: Record, phrase: int, sources: np.ndarray) -> None:
    for offset in range(span.length - 1, -1, -1):
        sources[offset].position, sources[offset].phrase = span.position, phrase
        span = spans[span.shorter]
