"""Packing a preorderer's likely orders into a graph of bounded size (after Oda et al. 2016).

Orders are drawn by adding noise to the model's log odds and searching again. A node is the set of
words read so far, so orders that differ in separate places combine. An arc scores what the model
loses by putting its word before all the unread ones: along any path these add up to the order's
own score, less a constant. The arcs of the best paths are kept.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.constraints import Constraints, constrain, take_constraints
from preorder.core.graphs import ARC
from preorder.core.hashing import mix
from preorder.core.parallel import chunks, map_in_order
from preorder.core.ragged import Ragged
from preorder.reorder.interface import Draws, Sampler, Source
from preorder.reorder.settings import LatticeSettings

_SENTENCES_PER_CHUNK = 50
_NOISE_COLUMNS = 1021
_UNITS = 1024  # of a score. Sums of whole numbers are exact, so all arcs of a path tie.


class _Packing(NamedTuple):
    arcs: Ragged  # nodes are numbered across the sentences
    to_node: np.ndarray  # the best score from the start
    from_node: np.ndarray  # and to the end
    nodes: np.ndarray  # where each draw stands
    next_nodes: np.ndarray
    keys: np.ndarray  # of the words that each draw has read


def lattices(
    sampler: Sampler,
    source: Source,
    settings: LatticeSettings,
    threads: int,
    constraints: Mapping[int, Constraints] = {},
) -> Ragged:
    """The arcs of each sentence, whatever its neighbours and the threads.

    Constraints depend only on the words read so far, so orders that keep to them combine into
    paths that do.
    """
    noise = _noise(settings.draws) * np.float32(settings.temperature)

    def build(rows: range) -> Ragged:
        part = source.take(rows)
        draws, own = sampler.draw_orders(part, noise), take_constraints(constraints, rows)
        for orders in draws.orders if own else ():
            constrain(part.words.sentences.with_values(orders), own)
        return pack(draws, part.words.sentences, settings.arcs_per_word)

    parts = chunks(len(source), _SENTENCES_PER_CHUNK)
    return Ragged.concatenate(list(map_in_order(build, parts, threads)))


def pack(draws: Draws, sentences: Ragged, arcs_per_word: float) -> Ragged:
    """The first draw is the main path, and is always kept. No sentence may be empty."""
    count, room = len(draws.orders), draws.orders.size + sentences.row_count
    packing = _Packing(
        Ragged(np.empty(room, ARC), np.zeros_like(sentences.offsets)),
        *np.empty((2, room), np.int64),
        *np.empty((3, count), np.int64),
    )
    _merge(draws, sentences.offsets, packing)
    arcs = packing.arcs.take(range(sentences.row_count))
    tails, heads, scores = (arcs.values[field] for field in ("tail", "head", "score"))
    best_path = packing.to_node[tails] + scores.astype(np.int64) + packing.from_node[heads]
    scores /= _UNITS

    # The main path comes first, so that the budget counts it.
    best_path[arcs.values["detour"] == 0] = 1
    rows = np.repeat(np.arange(arcs.row_count), arcs.lengths)
    ranked = np.append(best_path[np.lexsort((-best_path, rows))], np.iinfo(np.int64).min)
    budgets = (sentences.lengths * arcs_per_word).astype(np.int64)
    first_dropped = ranked[np.where(budgets < arcs.lengths, arcs.offsets[:-1] + budgets, -1)]
    kept = best_path > first_dropped[rows]
    return _renumbered(Ragged.from_lengths(arcs.values[kept], np.bincount(rows[kept])))


@cache
def _noise(draws: int) -> np.ndarray:
    """Logistic, so that a lone choice falls as often as the model says. The first row is 0."""
    bits = np.random.PCG64(0).random_raw((draws, _NOISE_COLUMNS))  # the same in every NumPy
    uniform = ((bits >> 12) + 0.5) / 2**52
    uniform[0] = 0.5
    return np.log(uniform / (1 - uniform)).astype(np.float32)


def _renumbered(arcs: Ragged) -> Ragged:
    used = np.union1d(arcs.values["tail"], arcs.values["head"])
    first_nodes = used.searchsorted(arcs.values["tail"][arcs.row_starts()])
    for end in ("tail", "head"):
        arcs.values[end] = used.searchsorted(arcs.values[end]) - first_nodes
    return arcs


@hot
def _merge(draws: Draws, offsets: np.ndarray, packing: _Packing) -> None:
    arcs, nodes = packing.arcs, 0
    for row in range(len(offsets) - 1):
        orders = draws.orders[:, offsets[row] : offsets[row + 1]]
        gains, count = draws.gains.values[draws.gains.offsets[row] :], arcs.offsets[row]
        for draw in range(len(orders)):
            packing.next_nodes[draw], packing.keys[draw] = nodes, 0
        packing.to_node[nodes], first_tail, nodes = 0, nodes, nodes + 1
        for read in range(orders.shape[1]):
            stop_tail, nodes = nodes, _advance(orders, read, packing, nodes)
            for tail in range(first_tail, stop_tail):
                count = _add_arcs(orders, gains, read, tail, packing, count)
            first_tail = stop_tail
        arcs.offsets[row + 1], packing.from_node[nodes - 1] = count, 0
        for index in range(count - 1, arcs.offsets[row] - 1, -1):
            arc = arcs.values[index]
            onward = np.int64(arc.score) + packing.from_node[arc.head]
            packing.from_node[arc.tail] = max(packing.from_node[arc.tail], onward)


@inline
def _advance(orders: np.ndarray, read: int, packing: _Packing, nodes: int) -> int:
    """Let each draw read its next word. Returns the new number of nodes."""
    for draw in range(len(orders)):
        packing.nodes[draw] = packing.next_nodes[draw]
        packing.from_node[packing.nodes[draw]] = -(1 << 60)
        packing.keys[draw] ^= mix(mix(0, orders[draw, read]), 0)
        same = 0
        while packing.keys[same] != packing.keys[draw]:
            same += 1
        if same == draw:
            packing.next_nodes[draw], packing.to_node[nodes] = nodes, -(1 << 60)
            nodes += 1
        packing.next_nodes[draw] = packing.next_nodes[same]
    return nodes


@inline
def _add_arcs(
    orders: np.ndarray, gains: np.ndarray, read: int, tail: int, packing: _Packing, count: int
) -> int:
    arcs, first = packing.arcs.values, count
    for draw in range(len(orders)):
        is_new, head = packing.nodes[draw] == tail, packing.next_nodes[draw]
        for index in range(first, count if is_new else first):
            is_new &= arcs[index].head != head
        if is_new:
            arc, word, length, regret = arcs[count], orders[draw, read], orders.shape[1], 0
            for later in orders[draw, read + 1 :]:
                gain = gains[min(word, later) * length + max(word, later)]
                regret += int(max(0, gain if word < later else -gain) * _UNITS)
            arc.tail, arc.head, arc.position, arc.score, arc.detour = (
                tail,
                head,
                word,
                -regret,
                draw > 0,
            )
            packing.to_node[head] = max(packing.to_node[head], packing.to_node[tail] - regret)
            count += 1
    return count
