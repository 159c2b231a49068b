"""The spans of one sentence that have options, and the future costs of its untranslated parts."""

import numpy as np

from preorder.core.compiled import inline, subkernel, subroutine
from preorder.decode.ngrams import score_span
from preorder.decode.records import SPAN, Matched, Options, Parameters, Record, SpanTable
from preorder.lm.lookup import NO_CONTEXT
from preorder.phrases.orientation import LEFT, RIGHT, SWAP


@subkernel
def build_span_table(
    parameters: Parameters, matched: Matched, options: Options, sentence: int
) -> SpanTable:
    first_arc, stop_arc = matched.arcs.offsets[sentence], matched.arcs.offsets[sentence + 1]
    nodes = matched.arcs.values[stop_arc - 1].head + 1
    own = np.empty(len(matched.option_ranges), np.int64)
    count, longest = _select(matched, first_arc, stop_arc, own)
    table = SpanTable(
        matched,
        matched.words.values[matched.words.offsets[sentence] : matched.words.offsets[sentence + 1]],
        np.empty(count, SPAN),
        np.empty((longest + 1, nodes + 1), np.int64),
        np.zeros((nodes + 1, longest + 1), np.int64),
        np.empty((nodes, parameters.distortion_limit + 1), np.float64),
        np.zeros(nodes, np.float64),
    )
    places = np.zeros((longest + 1, stop_arc - first_arc + 1), np.int64)
    _sort(parameters, table, own[:count], first_arc, places)
    _estimate_future(parameters, table, options)
    return table


@inline
def arc_of(table: SpanTable, span: Record, place: int) -> Record:
    return table.matched.arcs.values[table.matched.paths.values[span.first_step + place]]


@inline
def arc_value(matched: Matched, span: Record, k: int) -> float:
    """One of the arc features' values, summed along the span."""
    value = 0.0
    for step in range(span.first_step, span.first_step + span.length):
        value += matched.arc_values[matched.paths.values[step], k]
    return value


@subroutine
def _select(matched: Matched, first_arc: int, stop_arc: int, own: np.ndarray) -> tuple[int, int]:
    """List the matches that have options and lie on these arcs. Returns how many, and how long."""
    paths, ranges, count, longest = matched.paths, matched.option_ranges, 0, 0
    for match in range(len(ranges)):
        arc = paths.values[paths.offsets[match]]
        if first_arc <= arc < stop_arc and ranges[match, 0] < ranges[match, 1]:
            own[count], count = match, count + 1
            longest = max(longest, paths.offsets[match + 1] - paths.offsets[match])
    return count, longest


@subroutine
def _sort(
    parameters: Parameters, table: SpanTable, own: np.ndarray, first_arc: int, places: np.ndarray
) -> None:
    """Make the matches spans, by a counting sort on their lengths and first arcs."""
    paths, arcs, total = table.matched.paths, table.matched.arcs.values, 0
    for match in own:
        step = paths.offsets[match]
        places[paths.offsets[match + 1] - step, paths.values[step] - first_arc] += 1
    for length in range(len(places)):
        for arc in range(places.shape[1]):
            places[length, arc], total = total, total + places[length, arc]
        arc = 0
        for node in range(table.first_span.shape[1]):
            while arc < places.shape[1] - 1 and arcs[first_arc + arc].tail < node:
                arc += 1
            table.first_span[length, node] = places[length, arc]
    for match in own:
        step = paths.offsets[match]
        length, arc = paths.offsets[match + 1] - step, paths.values[step] - first_arc
        _describe(parameters, table, match, table.spans[places[length, arc]])
        places[length, arc] += 1


@inline
def _describe(parameters: Parameters, table: SpanTable, match: int, span: Record) -> None:
    matched = table.matched
    span.first_step = matched.paths.offsets[match]
    span.length = matched.paths.offsets[match + 1] - span.first_step
    span.start, span.stop = arc_of(table, span, 0).tail, arc_of(table, span, span.length - 1).head
    span.first_option = matched.option_ranges[match, 0]
    span.stop_option = matched.option_ranges[match, 1]
    score = 0.0
    for k in range(len(parameters.arc_columns)):
        score += parameters.weights[parameters.arc_columns[k]] * arc_value(matched, span, k)
    span.score = score


@subroutine
def _estimate_future(parameters: Parameters, table: SpanTable, options: Options) -> None:
    last, limit = len(table.tail_cost) - 1, parameters.distortion_limit
    for start in range(last, -1, -1):
        for size in range(limit + 1):
            table.hole_cost[start, size] = -np.inf if size else 0.0
        table.tail_cost[start] = -np.inf if start < last else 0.0
        for length in range(1, len(table.first_span)):
            first, stop = table.first_span[length, start], table.first_span[length, start + 1]
            table.starts[start, length] = table.starts[start + 1, length] << 1 | (first < stop)
            for index in range(first, stop):
                span = table.spans[index]
                best = _estimate(parameters, table.matched, options, span)
                tail = best + table.tail_cost[span.stop]
                table.tail_cost[start] = max(table.tail_cost[start], tail)
                for size in range(length, limit + 1):
                    hole = best + table.hole_cost[span.stop, size - length]
                    table.hole_cost[start, size] = max(table.hole_cost[start, size], hole)
    for start in range(last * (limit > 0)):
        cost = parameters.hole_cost + parameters.hole_jumps * _jump_loss(table, options, start)
        for size in range(1, limit + 1):
            table.hole_cost[start, size] -= cost


@inline
def _jump_loss(table: SpanTable, options: Options, node: int) -> float:
    """Estimates count on the best orientations, which a word that was skipped may not get."""
    if not table.starts[node, 1] & 1:
        return 0.0
    option = options.records[table.spans[table.first_span[1, node]].first_option]
    backward = max(option.backward[SWAP], option.backward[LEFT], option.backward[RIGHT])
    forward = max(option.forward[SWAP], option.forward[LEFT], option.forward[RIGHT])
    return option.best_backward - backward + option.best_forward - forward


@inline
def _estimate(parameters: Parameters, matched: Matched, options: Options, span: Record) -> float:
    """The span's score with its best option and no context."""
    estimate = options.records[span.first_option].estimate + span.score
    for number in range(parameters.option_ngrams, len(parameters.ngrams)):
        value, _ = score_span(parameters, matched, number, span, NO_CONTEXT, False)
        estimate += parameters.ngrams[number].weight * value
    return estimate
