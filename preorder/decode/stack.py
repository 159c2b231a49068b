"""The stack being filled: a fixed number of slots, found by key and kept in a worst-first heap."""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline, kernel
from preorder.decode.records import EDGE, HYPOTHESIS, NONE, Parameters, SearchGraph, record

_STATUS = record(threshold="f8", size="i4", next_edge="i4", edge_limit="i4", expanded="i8")

# Recombined edges kept for n-best lists, on average for each slot.
_EDGES_PER_SLOT = 20


class Stack(NamedTuple):
    slots: np.ndarray  # HYPOTHESIS
    states: np.ndarray  # [slot, n-gram model]
    next_states: np.ndarray  # those of the expansion that is being scored
    heap: np.ndarray
    buckets: np.ndarray
    status: np.ndarray  # one record; a hypothesis must beat its threshold to enter
    edges_per_stack: int  # room for recombined ones


@kernel
def new_search(parameters: Parameters, length: int, for_nbest: bool) -> tuple[SearchGraph, Stack]:
    stack_size, ngrams = parameters.stack_size, len(parameters.ngrams)
    capacity = length * stack_size + 1
    recombined = stack_size * _EDGES_PER_SLOT if for_nbest else 0
    graph = SearchGraph(
        np.empty(capacity, HYPOTHESIS),
        np.empty((capacity, ngrams), np.int32),
        np.zeros(length + 2, np.int64),
        np.empty(capacity + length * recombined, EDGE),
    )
    bucket_count = 4
    while bucket_count < 4 * stack_size:
        bucket_count *= 2
    stack = Stack(
        np.empty(stack_size, HYPOTHESIS),
        np.empty((stack_size, ngrams), np.int32),
        np.empty(ngrams, np.int32),
        np.empty(stack_size, np.int32),
        np.full(bucket_count, NONE, np.int32),
        np.empty(1, _STATUS),
        recombined,
    )
    status = stack.status[0]
    status.threshold, status.size, status.expanded = -np.inf, 0, 0
    status.next_edge, status.edge_limit = capacity, capacity + recombined
    return graph, stack


@inline
def find(stack: Stack, key: int) -> int:
    slot = stack.buckets[key & (len(stack.buckets) - 1)]
    while slot != NONE and stack.slots[slot].key != key:
        slot = stack.slots[slot].chained
    return slot


@inline
def claim(stack: Stack, key: int) -> int:
    """A slot for a new key: a free one, or the worst hypothesis's. Fill it, then `settle` it."""
    status = stack.status[0]
    if status.size < len(stack.slots):
        slot = stack.slots[status.size].place = status.size
        status.size += 1
    else:
        slot = stack.heap[0]
        _unlist(stack, slot)
    hypothesis, bucket = stack.slots[slot], key & (len(stack.buckets) - 1)
    hypothesis.key, hypothesis.recombined, hypothesis.chained = key, NONE, stack.buckets[bucket]
    stack.buckets[bucket] = slot
    return slot


@inline
def settle(stack: Stack, slot: int) -> None:
    """Move a slot whose total has changed to its place in the heap."""
    slots, heap, status = stack.slots, stack.heap, stack.status[0]
    place, total = slots[slot].place, slots[slot].total
    while place > 0 and slots[heap[(place - 1) >> 1]].total > total:
        _put(stack, heap[(place - 1) >> 1], place)
        place = (place - 1) >> 1
    while 2 * place + 1 < status.size:
        worse = 2 * place + 1
        if worse + 1 < status.size:
            worse += slots[heap[worse + 1]].total < slots[heap[worse]].total
        if slots[heap[worse]].total >= total:
            break
        _put(stack, heap[worse], place)
        place = worse
    _put(stack, slot, place)
    if status.size == len(slots):
        status.threshold = slots[heap[0]].total


@inline
def keep_recombined(
    stack: Stack, edges: np.ndarray, slot: int, total: float, step: tuple[int, int, int]
) -> None:
    """Remember a losing way into a slot; `step` is its previous hypothesis, span and option."""
    status, winner = stack.status[0], stack.slots[slot]
    if status.next_edge == status.edge_limit:
        return
    index, edge = status.next_edge, edges[status.next_edge]
    status.next_edge += 1
    edge.total, edge.worse = total, winner.recombined
    edge.previous, edge.span, edge.option = step
    winner.recombined = index


@hot
def close(stack: Stack, graph: SearchGraph, depth: int) -> None:
    """Move the survivors into the search graph, best first, and leave the stack empty."""
    status, first = stack.status[0], graph.stack_starts[depth]
    graph.stack_starts[depth + 1] = first + status.size
    while status.size:
        status.size -= 1
        worst, edge = stack.slots[stack.heap[0]], graph.edges[first + status.size]
        graph.hypotheses[first + status.size] = worst
        for number in range(len(stack.next_states)):
            graph.states[first + status.size, number] = stack.states[stack.heap[0], number]
        edge.total, edge.worse = worst.total, worst.recombined
        edge.previous, edge.span, edge.option = worst.previous, worst.span, worst.option
        stack.buckets[worst.key & (len(stack.buckets) - 1)] = NONE
        last = stack.heap[status.size]
        stack.slots[last].place = 0
        settle(stack, last)
    status.threshold = -np.inf
    status.edge_limit += stack.edges_per_stack


@inline
def _put(stack: Stack, slot: int, place: int) -> None:
    stack.heap[place], stack.slots[slot].place = slot, place


@inline
def _unlist(stack: Stack, slot: int) -> None:
    leaving = stack.slots[slot]
    bucket = leaving.key & (len(stack.buckets) - 1)
    before = stack.buckets[bucket]
    if before == slot:
        stack.buckets[bucket] = leaving.chained
        return
    while stack.slots[before].chained != slot:
        before = stack.slots[before].chained
    stack.slots[before].chained = leaving.chained
