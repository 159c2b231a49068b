"""Reading words, links and feature values off paths through the lattice."""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline, kernel
from preorder.decode.features import (
    BACKWARD,
    COPIED,
    COPY_PENALTY,
    DETOURS,
    DISTORTION,
    FEATURE_COUNT,
    FORWARD,
    NGRAMS,
    PATH,
    PHRASE_PENALTY,
    SOURCE_TAGS,
    TRANSLATION,
    WORD_PENALTY,
    WORDS,
)
from preorder.decode.ngrams import score_end, score_in_context, score_source_tags
from preorder.decode.orientation import backward_orientation, forward_orientation
from preorder.decode.records import NONE, record
from preorder.decode.search import Search
from preorder.phrases.lookup import (
    linked_source,
    orientation_score,
    target_slice,
    translation_score,
)

# `word` is the table's target id, or NONE where source position `source` is copied. Otherwise
# `source` is a linked position, or NONE. `phrase` counts phrases in target order.
TARGET_WORD = record(word="i4", source="i4", phrase="i4")
SOURCE_WORD = record(position="i4", phrase="i4", detour="i4")  # `detour` is that of its arc


class Derivations(NamedTuple):
    """The translations of one input, best first, a row for each."""

    features: np.ndarray
    lengths: np.ndarray
    targets: np.ndarray  # TARGET_WORD; a row is valid up to its length
    sources: np.ndarray  # SOURCE_WORD, in the order in which they were translated
    expanded: int  # hypotheses that the search scored


@kernel
def read_derivations(search: Search, paths: np.ndarray) -> Derivations:
    count, length = len(paths), search.chart.length
    derivations = Derivations(
        np.zeros((count, FEATURE_COUNT)),
        np.zeros(count, np.int64),
        np.empty((count, length * search.model.max_target_length), TARGET_WORD),
        np.empty((count, length), SOURCE_WORD),
        search.stack.status[0].expanded,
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
    for kind in range(len(model.uses)):
        if model.uses[kind]:
            features[NGRAMS + kind] = _score_ngrams(search, kind, path, steps)
    last_entry = NONE
    for step in range(steps - 1, -1, -1):
        edge = lattice.edges[path[step]]
        before, span = lattice.hypotheses[edge.previous], chart.spans[edge.span]
        option = options.records[edge.option]

        features[WORD_PENALTY] -= option.lengths[WORDS]
        features[PHRASE_PENALTY] += 1
        features[DISTORTION] -= abs(span.start - before.stop)
        for i in range(span.length):
            arc = chart.source.arcs[chart.paths[edge.span, i]]
            features[PATH] += arc.score
            features[DETOURS] -= arc.detour != 0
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


@inline
def _score_ngrams(search: Search, kind: int, path: np.ndarray, steps: int) -> float:
    model, chart, options, lattice, _ = search
    total, state = 0.0, model.ngrams[kind].start
    for step in range(steps - 1, -1, -1):
        edge = lattice.edges[path[step]]
        if kind == SOURCE_TAGS:
            score, state = score_source_tags(model, chart, edge.span, state)
        else:
            score, state = score_in_context(model, options, kind, edge.option, state)
        total += score
    return total + score_end(model, kind, state)


@hot
def _spell(
    search: Search, path: np.ndarray, steps: int, sources: np.ndarray, targets: np.ndarray
) -> int:
    table, chart, read, written = search.model.table, search.chart, 0, 0
    for phrase in range(steps):
        edge = search.lattice.edges[path[steps - 1 - phrase]]
        span, option = chart.spans[edge.span], search.options.records[edge.option]
        for i in range(span.length):
            arc, source = chart.source.arcs[chart.paths[edge.span, i]], sources[read + i]
            source.position, source.phrase, source.detour = arc.position, phrase, arc.detour
        for i in range(option.lengths[WORDS]):
            target = targets[written + i]
            target.word, target.phrase, linked = NONE, phrase, 0
            if option.entry != NONE:
                target.word = table.target_words[target_slice(table, option.entry)][i]
                linked = linked_source(table, option.entry, i)
            target.source = sources[read + linked].position if linked != NONE else NONE
        read, written = read + span.length, written + option.lengths[WORDS]
    return written
