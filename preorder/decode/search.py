"""Beam search with a stack for each number of translated words.

Stacks are filled one at a time, from the best hypotheses of the earlier ones first. Once a stack is
full, an expansion whose estimate can't reach it is dropped before any language-model lookup. A
stack that never fills prunes nothing, so with a large enough one the search is exact.
"""

from typing import NamedTuple

from numba.cpython.unsafe.numbers import trailing_zeros

from preorder.core.compiled import hot, inline
from preorder.core.hashing import mix
from preorder.decode.coverage import cover, future_cost, legal_starts
from preorder.decode.features import DISTORTION, NGRAMS, SOURCE_TAGS, TARGET_TAGS, TUPLES, WORDS
from preorder.decode.ngrams import score_end, score_in_context, score_source_tags
from preorder.decode.orientation import (
    backward_orientation,
    foreseen_orientation,
    forward_orientation,
    shift_reduce,
)
from preorder.decode.records import NO_REORDERING, NONE, Chart, Lattice, Model, Options, Record
from preorder.decode.stack import Stack, claim, close, find, keep_rival, settle


class Search(NamedTuple):
    model: Model
    chart: Chart
    options: Options
    lattice: Lattice
    stack: Stack


@hot
def run(search: Search) -> None:
    lattice = search.lattice
    empty = lattice.hypotheses[0]
    empty.score = empty.total = empty.window = empty.blocks_key = 0
    empty.gap = empty.start = empty.stop = empty.block_start = empty.block_stop = 0
    empty.below = empty.previous = empty.option = NONE
    empty.total = search.chart.tail_cost[0]
    for kind in range(len(empty.states)):
        empty.states[kind] = search.model.ngrams[kind].start
    lattice.stack_starts[1] = 1
    for depth in range(1, search.chart.length + 1):
        _fill(search, depth)
        close(search.stack, lattice, depth)


@inline
def _fill(search: Search, depth: int) -> None:
    model, chart, lattice = search.model, search.chart, search.lattice
    longest = min(depth, model.max_source_length)
    for rank in range(model.stack_size):
        promising = False
        for length in range(1, longest + 1):
            previous = lattice.stack_starts[depth - length] + rank
            if previous >= lattice.stack_starts[depth - length + 1]:
                continue
            hypothesis = lattice.hypotheses[previous]
            if _hopeless(search, hypothesis.total):
                continue
            promising = True
            starts = legal_starts(chart, hypothesis, length, model.distortion_limit)
            while starts:
                start = hypothesis.gap + trailing_zeros(starts)
                starts &= starts - 1
                first, stop = chart.first_span[start, length], chart.first_span[start, length + 1]
                for span in range(first, stop):
                    _expand(search, previous, span, depth)
        if not promising:
            return


@inline
def _hopeless(search: Search, estimate: float) -> bool:
    return estimate + search.model.context_gain < search.stack.status[0].threshold


@inline
def _expand(search: Search, previous: int, span_index: int, depth: int) -> None:
    """Offer the stack each promising translation of one span after one hypothesis."""
    model, chart, options, lattice, stack = search
    weights, hypothesis, span = model.weights, lattice.hypotheses[previous], chart.spans[span_index]

    base = hypothesis.score + span.score
    base -= weights[DISTORTION] * abs(span.start - hypothesis.stop)
    if hypothesis.option != NONE:
        forward = forward_orientation(model.reordering, hypothesis, span)
        base += options.records[hypothesis.option].forward[forward]
    gap, window = cover(hypothesis, span)
    complete = depth == chart.length
    future = future_cost(chart, gap, window)
    if model.distortion_limit and not complete:
        # Jumps still owed: to the gap, and then over what is translated beyond it.
        future -= weights[DISTORTION] * (abs(span.stop - gap) + depth - gap)
    if span.stop_option == span.first_option:
        return
    source_state = 0
    if model.uses[SOURCE_TAGS]:
        before = hypothesis.states[SOURCE_TAGS]
        tags, source_state = score_source_tags(model, chart, span_index, before)
        base += _weighted(model, SOURCE_TAGS, tags, source_state, complete)
    if _hopeless(search, base + future + options.records[span.first_option].estimate):
        return

    backward = backward_orientation(hypothesis, span)
    foreseen = foreseen_orientation(model.reordering, gap, span)
    block_start, block_stop, below = shift_reduce(
        model.reordering, lattice.hypotheses, previous, span
    )
    blocks_key = 0
    if model.reordering != NO_REORDERING:
        blocks_below = lattice.hypotheses[below].blocks_key if below != NONE else 0
        blocks_key = mix(blocks_below, block_start << 32 | block_stop)
    state_key = mix(mix(mix(blocks_key, window), gap << 32 | span.stop), source_state)

    for index in range(span.first_option, span.stop_option):
        option = options.records[index]
        estimate = base + future + option.estimate
        if _hopeless(search, estimate):
            return
        # Counting the forward score in the total lets hypotheses that differ only in it recombine.
        owed, owed_key = 0.0, 0
        if foreseen != NONE and not complete:
            owed = option.forward[foreseen]
        elif model.reordering != NO_REORDERING and not complete:
            owed, owed_key = option.best_forward, span.start << 32 ^ option.forward_key
        orientations = option.backward[backward] + owed
        if _hopeless(search, estimate + orientations - option.best_backward - option.best_forward):
            continue

        stack.status[0].expanded += 1
        fluency, lm_state = _follow(search, WORDS, hypothesis, index, complete)
        score = base + option.score + option.backward[backward] + fluency
        if score + owed + future + option.extras + model.extras_gain <= stack.status[0].threshold:
            continue
        tuples, tuple_state = _follow(search, TUPLES, hypothesis, index, complete)
        tags, tag_state = _follow(search, TARGET_TAGS, hypothesis, index, complete)
        score += tuples + tags
        total = score + owed + future
        if total <= stack.status[0].threshold:
            continue

        key = mix(mix(mix(state_key, owed_key), lm_state), tuple_state << 32 | tag_state)
        slot = _admit(search, key, total, (previous, span_index, index))
        if slot != NONE:
            new = stack.slots[slot]
            new.score, new.gap, new.window = score, gap, window
            new.states[WORDS], new.states[TUPLES] = lm_state, tuple_state
            new.states[TARGET_TAGS], new.states[SOURCE_TAGS] = tag_state, source_state
            new.start, new.stop, new.blocks_key = span.start, span.stop, blocks_key
            new.block_start, new.block_stop, new.below = block_start, block_stop, below


@inline
def _follow(
    search: Search, kind: int, hypothesis: Record, option: int, complete: bool
) -> tuple[float, int]:
    """One n-gram model's weighted score for an option after a hypothesis, and its next state."""
    model = search.model
    if not model.uses[kind]:
        return 0.0, 0
    score, state = score_in_context(model, search.options, kind, option, hypothesis.states[kind])
    return _weighted(model, kind, score, state, complete), state


@inline
def _weighted(model: Model, kind: int, score: float, state: int, complete: bool) -> float:
    if complete:
        score += score_end(model, kind, state)
    return model.weights[NGRAMS + kind] * score


@inline
def _admit(search: Search, key: int, total: float, step: tuple[int, int, int]) -> int:
    """Recombine or insert. Returns the slot whose state is to be written, or NONE if it lost."""
    stack, edges = search.stack, search.lattice.edges
    slot = find(stack, key)
    if slot == NONE:
        slot = claim(stack, key)
    else:
        rival = stack.slots[slot]
        if total <= rival.total:
            keep_rival(stack, edges, slot, total, step)
            return NONE
        keep_rival(stack, edges, slot, rival.total, (rival.previous, rival.span, rival.option))
    new = stack.slots[slot]
    new.total = total
    new.previous, new.span, new.option = step
    settle(stack, slot)
    return slot
