"""The stack being filled: a fixed number of slots, found by key and ranked by a tournament."""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import inline, subkernel, subroutine
from preorder.core.integers import wide
from preorder.decode.records import EDGE, HYPOTHESIS, NONE, Parameters, SearchGraph, record
from preorder.decode.settings import MAX_STACK_SIZE

_STATUS = record(threshold="f8", size="i4", next_edge="i4", edge_limit="i4", expanded="i8")

# Recombined edges kept for n-best lists, on average for each slot.
_EDGES_PER_SLOT = 20

# Words. A shorter sentence has a wider beam: it is quick anyway, and has few close alternatives.
_BEAM_LENGTH = 20

# A rank is the high bits of a total, and then its slot.
_SLOT_MASK, _VACANT = (1 << MAX_STACK_SIZE.bit_length()) - 1, (1 << 63) - 1


class Stack(NamedTuple):
    slots: np.ndarray  # HYPOTHESIS
    states: np.ndarray  # [slot, n-gram model]
    next_states: np.ndarray  # those of the expansion that is being scored
    ranks: np.ndarray  # a tree: each slot has a leaf, and node i the lesser of nodes 2i and 2i + 1
    buckets: np.ndarray
    status: np.ndarray  # one record; a hypothesis must beat its threshold to enter
    edges_per_stack: int  # room for recombined ones
    beam: float


@subkernel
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
        np.full(bucket_count // 2, _VACANT, np.int64),
        np.full(bucket_count, NONE, np.int32),
        np.empty(1, _STATUS),
        recombined,
        parameters.beam * max(1.0, _BEAM_LENGTH / length) ** 2,
    )
    status = stack.status[0]
    status.threshold, status.size, status.expanded = -np.inf, 0, 0
    status.next_edge, status.edge_limit = capacity, capacity + recombined
    return graph, stack


@inline
def find(stack: Stack, key: int) -> int:
    slot = stack.buckets[np.uint64(key & len(stack.buckets) - 1)]
    while slot != NONE and stack.slots[np.uint64(slot)].key != key:
        slot = stack.slots[np.uint64(slot)].chained
    return slot


@inline
def claim(stack: Stack, key: int) -> int:
    """A slot for a new key: a free one, or the worst hypothesis's. Fill it, then `settle` it."""
    status = stack.status[0]
    if status.size < len(stack.slots):
        slot, status.size = wide(status.size), status.size + 1
    else:
        slot = _worst(stack)
        _unlist(stack, slot)
    hypothesis, bucket = stack.slots[np.uint64(slot)], np.uint64(key & len(stack.buckets) - 1)
    hypothesis.key, hypothesis.recombined, hypothesis.chained = key, NONE, stack.buckets[bucket]
    stack.buckets[bucket] = slot
    return slot


@inline
def settle(stack: Stack, slot: int) -> None:
    """Rank a slot whose total has changed, and raise the threshold."""
    status, total = stack.status[0], stack.slots[np.uint64(slot)].total
    bits = int(np.float64(total).view(np.int64))
    rising = bits ^ (bits >> 63 & _VACANT)  # integers in the order of the floats
    _replay(stack.ranks, slot, rising & ~_SLOT_MASK | slot)
    least = total - stack.beam
    if status.size == len(stack.slots):
        least = max(least, stack.slots[np.uint64(_worst(stack))].total)
    status.threshold = max(status.threshold, least)


@inline
def _worst(stack: Stack) -> int:
    return stack.ranks[1] & _SLOT_MASK


@inline
def _replay(ranks: np.ndarray, slot: int, rank: int) -> None:
    """Unlike sifting a heap, this has no branch for the processor to guess wrong."""
    node = len(ranks) // 2 + slot
    while node:
        ranks[np.uint64(node)] = rank
        rank, node = min(rank, ranks[np.uint64(node ^ 1)]), node >> 1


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


@subroutine
def close(stack: Stack, graph: SearchGraph, depth: int) -> None:
    """Move the survivors into the search graph, best first, and leave the stack empty."""
    status, first = stack.status[0], graph.stack_starts[depth]
    graph.stack_starts[depth + 1] = first + status.size
    while status.size:
        status.size -= 1
        slot = _worst(stack)
        worst, edge = stack.slots[slot], graph.edges[first + status.size]
        graph.hypotheses[first + status.size] = worst
        for number in range(len(stack.next_states)):
            graph.states[first + status.size, number] = stack.states[slot, number]
        edge.total, edge.worse = worst.total, worst.recombined
        edge.previous, edge.span, edge.option = worst.previous, worst.span, worst.option
        stack.buckets[worst.key & (len(stack.buckets) - 1)] = NONE
        _replay(stack.ranks, slot, wide(_VACANT))
    status.threshold = -np.inf
    status.edge_limit += stack.edges_per_stack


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
