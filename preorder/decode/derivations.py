"""Reading words, links and feature values off paths through the search graph.

Each value comes from the row or the function that the search weighted.
"""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import inline, subkernel, subroutine
from preorder.decode.coverage import distortion
from preorder.decode.ngrams import score_option, score_span
from preorder.decode.orientation import backward_orientation, forward_orientation
from preorder.decode.records import NONE, ORIENTATIONS, record
from preorder.decode.search import Search
from preorder.decode.spans import arc_of, arc_value

# `word` is in the model's target vocabulary, or NONE where source position `source` is copied.
# Otherwise `source` is a linked position, or NONE. `phrase` counts phrases in target order.
TARGET_WORD = record(word="i4", source="i4", phrase="i4")
SOURCE_WORD = record(position="i4", phrase="i4", detour="i4")  # `detour` is that of its arc


class Derivations(NamedTuple):
    """The translations of one input, best first, a row for each."""

    features: np.ndarray
    lengths: np.ndarray
    targets: np.ndarray  # TARGET_WORD; a row is valid up to its length
    sources: np.ndarray  # SOURCE_WORD, in the order in which they were translated
    expanded: int  # hypotheses that the search scored

    def written(self) -> np.ndarray:
        """The `TARGET_WORD`s of one row after another."""
        return self.targets[np.arange(self.targets.shape[1]) < self.lengths[:, None]]

    def take(self, rows: np.ndarray | slice) -> Derivations:
        arrays = self.features, self.lengths, self.targets, self.sources
        features, lengths, targets, sources = (array[rows] for array in arrays)
        return Derivations(features, lengths, targets, sources, self.expanded)


@subkernel
def read_derivations(search: Search, paths: np.ndarray) -> Derivations:
    count = len(paths)
    steps, lengths = np.zeros(count, np.int64), np.zeros(count, np.int64)
    longest = _measure(search, paths, steps, lengths)
    derivations = Derivations(
        np.zeros((count, len(search.parameters.weights))),
        lengths,
        np.empty((count, longest), TARGET_WORD),
        np.empty((count, len(search.table.words)), SOURCE_WORD),
        search.stack.status[0].expanded,
    )
    _read(search, paths, steps, derivations)
    return derivations


@subroutine
def _measure(search: Search, paths: np.ndarray, steps: np.ndarray, lengths: np.ndarray) -> int:
    """Count each path's phrases and target words. Returns the most words."""
    longest = 0
    for row in range(len(paths)):
        while paths[row, steps[row]] != NONE:
            edge = search.graph.edges[paths[row, steps[row]]]
            lengths[row] += search.options.records[edge.option].length
            steps[row] += 1
        longest = max(longest, lengths[row])
    return longest


@subroutine
def _read(search: Search, paths: np.ndarray, steps: np.ndarray, derivations: Derivations) -> None:
    for row in range(len(paths)):
        path, values = paths[row, : steps[row]], derivations.features[row]
        _add_phrase_values(search, path, values)
        for number in range(len(search.parameters.ngrams)):
            values[search.parameters.ngrams[number].column] = _ngram_value(search, number, path)
        _spell(search, path, derivations.sources[row], derivations.targets[row])


@inline
def _add_phrase_values(search: Search, path: np.ndarray, values: np.ndarray) -> None:
    parameters, table, options, graph, _ = search
    first_orientation, last_option = parameters.orientation_column, NONE
    for step in range(len(path) - 1, -1, -1):
        edge = graph.edges[path[step]]
        before, span = graph.hypotheses[edge.previous], table.spans[edge.span]
        for k in range(len(parameters.option_columns)):
            values[parameters.option_columns[k]] += options.values[edge.option, k]
        for k in range(len(parameters.arc_columns)):
            values[parameters.arc_columns[k]] += arc_value(table.matched, span, k)
        values[parameters.distortion_column] += distortion(before, span)
        backward = backward_orientation(before, span)
        values[first_orientation + backward] += options.orientations[edge.option, backward]
        if last_option != NONE:
            forward = ORIENTATIONS + forward_orientation(parameters.reordering, before, span)
            values[first_orientation + forward] += options.orientations[last_option, forward]
        last_option = edge.option


@inline
def _ngram_value(search: Search, number: int, path: np.ndarray) -> float:
    parameters, table, options, graph, _ = search
    total, state = 0.0, parameters.ngrams[number].start
    for step in range(len(path) - 1, -1, -1):
        edge = graph.edges[path[step]]
        if number < parameters.option_ngrams:
            option = options.records[edge.option]
            value, state = score_option(parameters, options, number, option, state, step == 0)
        else:
            span = table.spans[edge.span]
            value, state = score_span(parameters, table.matched, number, span, state, step == 0)
        total += value
    return total


@inline
def _spell(search: Search, path: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> None:
    table, options, read, written = search.table, search.options, 0, 0
    for phrase in range(len(path)):
        edge = search.graph.edges[path[len(path) - 1 - phrase]]
        span, option = table.spans[edge.span], options.records[edge.option]
        for i in range(span.length):
            arc, source = arc_of(table, span, i), sources[read + i]
            source.position, source.phrase, source.detour = arc.position, phrase, arc.detour
        for i in range(option.length):
            word, target = options.words[option.first_slot + i], targets[written + i]
            target.word, target.phrase = word.id, phrase
            target.source = sources[read + word.source].position if word.source != NONE else NONE
        read, written = read + span.length, written + option.length
