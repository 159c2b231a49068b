"""Beam search with a stack for each number of translated words.

Stacks are filled one at a time, from the best hypotheses of the earlier ones first. A stack's
threshold is its worst total once it is full, or its best less the beam, and an expansion is dropped
as soon as its estimate can't reach that. The n-gram models that read the span are asked once for
all its options, then the language model, and then the further ones. The beam grows with the stack,
so with a large enough one nothing is pruned and the search is exact.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from preorder.core.compiled import inline, subroutine
from preorder.core.hashing import mix
from preorder.decode.coverage import cover, distortion, future_cost, legal_starts
from preorder.decode.ngrams import likely_gain, score_option, score_span, shortest_context
from preorder.decode.orientation import (
    backward_orientation,
    certain_orientation,
    forward_orientation,
    shift_reduce,
)
from preorder.decode.records import (
    NONE,
    Options,
    Parameters,
    Record,
    SearchGraph,
    SpanTable,
)
from preorder.decode.stack import Stack, claim, close, find, keep_recombined, settle
from preorder.decode.zones import may_follow
from preorder.phrases.orientation import NO_REORDERING


class Search(NamedTuple):
    parameters: Parameters
    table: SpanTable
    options: Options
    graph: SearchGraph
    stack: Stack


class _Move(NamedTuple):
    """A hypothesis and a span to follow it, with all that is known before an option is chosen."""

    previous: int
    span: int
    last: bool  # whether it completes the translation
    score: float
    future: float
    gap: int
    window: int
    key: int  # of the coverage, and of the states of the n-gram models that read the span


@subroutine
def run(search: Search) -> None:
    graph = search.graph
    empty = graph.hypotheses[0]
    empty.score = empty.window = empty.blocks_key = 0
    empty.gap = empty.start = empty.stop = empty.block_start = empty.block_stop = 0
    empty.below = empty.previous = empty.option = NONE
    empty.total = search.table.tail_cost[0]
    for number in range(len(search.parameters.ngrams)):
        graph.states[0, number] = search.parameters.ngrams[number].start
    graph.stack_starts[1] = 1
    for depth in range(1, len(search.table.words) + 1):
        for row in range(graph.stack_starts[depth - 1], graph.stack_starts[depth]):
            each, model = graph.hypotheses[row], search.parameters.ngrams[0]
            each.last_word, each.backoff = shortest_context(model, graph.states[row, 0])
        _fill(search, depth)
        close(search.stack, graph, depth)


@inline
def _fill(search: Search, depth: int) -> None:
    parameters, table, graph = search.parameters, search.table, search.graph
    longest, limit = min(depth, len(table.first_span) - 1), parameters.distortion_limit
    is_free = limit == 0 or len(table.matched.arc_limits) == 0
    for rank in range(parameters.stack_size):
        promising = False
        for length in range(1, longest + 1):
            previous = graph.stack_starts[np.uint64(depth - length)] + rank
            if previous >= graph.stack_starts[np.uint64(depth - length + 1)]:
                continue
            hypothesis = graph.hypotheses[np.uint64(previous)]
            if _hopeless(search, hypothesis.total):
                continue
            promising = True
            starts = legal_starts(table, hypothesis, length, limit)
            while starts:
                start = hypothesis.gap + trailing_zeros(starts)
                starts &= starts - 1
                first, stop = table.first_span[length, start], table.first_span[length, start + 1]
                for span in range(first, stop):
                    if is_free or may_follow(table, hypothesis, table.spans[span], limit):
                        _expand(search, _move(search, previous, span, depth))
        if not promising:
            return


@inline
def _hopeless(search: Search, estimate: float) -> bool:
    return estimate + search.parameters.context_gain < search.stack.status[0].threshold


@inline
def _move(search: Search, previous: int, span_index: int, depth: int) -> _Move:
    parameters, table, options, graph, stack = search
    hypothesis, span = graph.hypotheses[np.uint64(previous)], table.spans[np.uint64(span_index)]
    last, jump_weight = depth == len(table.words), parameters.weights[parameters.distortion_column]

    score = hypothesis.score + span.score + jump_weight * distortion(hypothesis, span)
    if hypothesis.option != NONE:
        forward = forward_orientation(parameters.reordering, hypothesis, span)
        score += options.records[np.uint64(hypothesis.option)].forward[forward]
    gap, window = cover(hypothesis, span)
    future = future_cost(table, gap, window)
    if parameters.distortion_limit and not last:
        # The least that is still to be jumped: back to the gap, then over what is translated.
        future -= jump_weight * (abs(span.stop - gap) + depth - gap)
    key = gap << 32 | span.stop
    for number in range(parameters.option_ngrams, len(parameters.ngrams)):
        state = graph.states[previous, number]
        value, state = score_span(parameters, table.matched, number, span, state, last)
        score += parameters.ngrams[number].weight * value
        stack.next_states[number], key = state, mix(mix(0, key), state)
    return _Move(previous, span_index, last, score, future, gap, window, key)


@inline
def _expand(search: Search, move: _Move) -> None:
    """Offer the stack each promising option of the move's span."""
    parameters, table, options, graph, stack = search
    span, before = table.spans[np.uint64(move.span)], graph.hypotheses[np.uint64(move.previous)]
    reordering, status, outlook = parameters.reordering, stack.status[0], move.score + move.future
    if _hopeless(search, outlook + options.records[np.uint64(span.first_option)].estimate):
        return

    backward = np.uint64(backward_orientation(before, span))
    certain = certain_orientation(reordering, move.gap, span)
    block_start, block_stop, below = shift_reduce(reordering, graph.hypotheses, move.previous, span)
    blocks_key = 0
    if reordering != NO_REORDERING:
        blocks_below = graph.hypotheses[below].blocks_key if below != NONE else 0
        blocks_key = mix(blocks_below, block_start << 32 | block_stop)
    move_key = mix(mix(blocks_key, move.window), move.key)

    for index in range(span.first_option, span.stop_option):
        option = options.records[np.uint64(index)]
        estimate = outlook + option.estimate
        if _hopeless(search, estimate):
            return
        forward, forward_key = _forward_estimate(reordering, move, span, option, certain)
        estimate += option.backward[backward] + forward - option.best_backward - option.best_forward
        if _hopeless(search, estimate):
            continue
        estimate += likely_gain(parameters.ngrams[0], before, option, parameters.longer_gain)
        if estimate + parameters.further_gain <= status.threshold and not move.last:
            continue

        status.expanded += 1
        score = move.score + option.score + option.backward[backward]
        score += _follow(search, 0, move, option)
        best_case = score + forward + move.future + option.further_estimate
        if best_case + parameters.further_gain <= status.threshold:
            continue
        for number in range(1, parameters.option_ngrams):
            score += _follow(search, number, move, option)
        total = score + forward + move.future
        if total <= status.threshold:
            continue

        key = mix(move_key, forward_key)
        for number in range(parameters.option_ngrams):
            key = mix(key, stack.next_states[number])
        slot = _admit(search, key, total, (move.previous, move.span, index))
        if slot != NONE:
            new = stack.slots[np.uint64(slot)]
            new.score, new.gap, new.window = score, move.gap, move.window
            new.start, new.stop, new.blocks_key = span.start, span.stop, blocks_key
            new.block_start, new.block_stop, new.below = block_start, block_stop, below


@inline
def _forward_estimate(
    reordering: int, move: _Move, span: Record, option: Record, certain: int
) -> tuple[float, int]:
    """The score that the next phrase's orientation will bring, and a key for what it depends on.

    Where that orientation is certain, the score is exact, so options need not be kept apart.
    """
    if move.last or reordering == NO_REORDERING:
        return 0.0, 0
    if certain != NONE:
        return option.forward[np.uint64(certain)], 0
    return option.best_forward, span.start << 32 ^ option.forward_key


@inline
def _follow(search: Search, number: int, move: _Move, option: Record) -> float:
    """One n-gram model's score for the option. Its state after it goes to `next_states`."""
    parameters, state = search.parameters, search.graph.states[move.previous, number]
    value, state = score_option(parameters, search.options, number, option, state, move.last)
    search.stack.next_states[number] = state
    return parameters.ngrams[number].weight * value


@inline
def _admit(search: Search, key: int, total: float, step: tuple[int, int, int]) -> int:
    """Recombine or insert. Returns the slot whose record is to be completed, or NONE if it lost."""
    stack, edges = search.stack, search.graph.edges
    slot = find(stack, key)
    if slot == NONE:
        slot = claim(stack, key)
    else:
        old = stack.slots[np.uint64(slot)]
        if total <= old.total:
            keep_recombined(stack, edges, slot, total, step)
            return NONE
        keep_recombined(stack, edges, slot, old.total, (old.previous, old.span, old.option))
    new = stack.slots[np.uint64(slot)]
    new.total = total
    new.previous, new.span, new.option = step
    for number in range(len(stack.next_states)):
        stack.states[slot, number] = stack.next_states[number]
    settle(stack, slot)
    return slot
