"""The best distinct translations in a search graph (Huang and Chiang 2005).

Each hypothesis lists its best distinct beginnings, as far as later ones ask for them. Most paths
only cut the same words into other phrases, and those are dropped where they first meet.
"""

import numpy as np

from preorder.core.compiled import inline, subkernel, subroutine
from preorder.core.hashing import mix
from preorder.core.integers import wide
from preorder.core.key_table import find_slot, scramble, with_room
from preorder.decode.records import NONE, Record, record
from preorder.decode.search import Search
from preorder.decode.spans import arc_of

# A way to a node: an edge, after a way to the edge's own start. Way `i` is the best to hypothesis
# `i`. The last node is the end, whose edge `~i` comes from the complete hypothesis `i`.
_WAY = record(
    cost="f8",  # how much worse it is than the node's best
    key="i8",  # of its words
    edge="i4",
    before="i4",
    node="i4",
    next="i4",  # among its node's candidates, and once it is accepted, among its distinct ways
)
_NODE = record(
    candidates="i4",  # the cheapest
    latest="i4",  # of its distinct ways
    tried="i4",  # the last candidate, whose successors are yet to be added; NONE if none is left
    asker="i4",  # the node that waits for its next way
)


@subkernel
def best_paths(search: Search, count: int) -> np.ndarray:
    """Rows of edges from the last phrase to the first, each ended by NONE; the best row first."""
    length, edges = len(search.table.words), search.graph.edges
    first, end = search.graph.stack_starts[length], search.graph.stack_starts[length + 1]
    ways, nodes = np.empty(2 * end + 16 * count, _WAY), np.empty(end + 1, _NODE)
    accepted = with_room(np.empty(0, np.int64), len(ways) if count > 1 else 0)
    if first < end:
        _start(search, ways, nodes, first, count > 1)
    size, node, found = end + 1, end, wide(first < end)
    while 0 < found < count and nodes[end].tried != NONE:
        here = nodes[node]
        before = ways[ways[here.tried].before]
        if before.next == NONE and nodes[before.node].tried != NONE:
            nodes[before.node].asker, node = node, before.node
            continue
        if size + 2 > len(ways):
            ways, accepted = _doubled(ways), with_room(accepted, 2 * len(ways))
        size = _add_successors(edges, ways, size, here, end)
        here.tried = here.candidates
        if here.tried != NONE:
            way = ways[here.tried]
            here.candidates, way.next = way.next, NONE
            way.key = _key(search, ways[way.before].key, way.edge)
            if way.key == ways[node].key or not _accept(accepted, node, way.key):
                continue
            ways[here.latest].next, here.latest = here.tried, here.tried
            found += node == end
        node = here.asker
    paths = np.empty((found, length + 1), np.int32)
    _read(ways, end, paths)
    return paths


@subroutine
def _start(search: Search, ways: np.ndarray, nodes: np.ndarray, first: int, keyed: bool) -> None:
    end = len(nodes) - 1
    for node in range(end + 1):
        way, its = ways[node], nodes[node]
        way.cost, way.key, way.node, way.next = 0.0, 0, node, NONE
        way.edge = node if node < end else ~first
        way.before = search.graph.edges[node].previous if node < end else first
        its.candidates, its.latest, its.tried, its.asker = NONE, node, node or NONE, end
        if node and keyed:
            way.key = _key(search, ways[way.before].key, way.edge)


@subkernel
def _doubled(ways: np.ndarray) -> np.ndarray:
    more = np.empty(2 * len(ways), _WAY)
    for i in range(len(ways)):
        more[i] = ways[i]
    return more


@inline
def _accept(accepted: np.ndarray, node: int, key: int) -> bool:
    """Note that a way to the node has these words. Returns whether it is the first."""
    entry = scramble(mix(key, node))
    slot = find_slot(accepted, entry)
    is_new, accepted[slot] = accepted[slot] != entry, entry
    return bool(is_new)


@inline
def _add_successors(edges: np.ndarray, ways: np.ndarray, size: int, node: Record, end: int) -> int:
    """The same edge after the next way, and after the best way the next edge. Returns the size."""
    tried = ways[node.tried]
    before, edge = ways[tried.before], wide(tried.edge)
    if before.next != NONE:
        cost = tried.cost - before.cost + ways[before.next].cost
        size = _add(ways, size, node, cost, edge, wide(before.next))
    if tried.before != before.node:
        return size
    if edge < 0:
        other = ~edge + 1
        if other < end:
            cost = tried.cost + edges[~edge].total - edges[other].total
            size = _add(ways, size, node, cost, ~other, other)
        return size
    if edge == tried.node:
        edges[edge].worse = _best_first(edges, edges[edge].worse)
    other = wide(edges[edge].worse)
    if other != NONE:
        cost = tried.cost + edges[edge].total - edges[other].total
        size = _add(ways, size, node, cost, other, wide(edges[other].previous))
    return size


@inline
def _add(ways: np.ndarray, size: int, node: Record, cost: float, edge: int, before: int) -> int:
    way, cheaper = ways[size], NONE
    way.cost, way.edge, way.before, way.node = cost, edge, before, ways[node.tried].node
    way.next = node.candidates
    while way.next != NONE and ways[way.next].cost <= cost:
        cheaper, way.next = way.next, ways[way.next].next
    if cheaper == NONE:
        node.candidates = size
    else:
        ways[cheaper].next = size
    return size + 1


@subroutine
def _best_first(edges: np.ndarray, head: int) -> int:
    """Merge-sort a list of edges, and return its new head. Equal ones keep their order."""
    width, merges = 1, 2
    while head != NONE and merges > 1:
        right, last, merges = head, NONE, 0
        while right != NONE:
            left, lefts, rights, merges = right, 0, width, merges + 1
            while right != NONE and lefts < width:
                right, lefts = edges[right].worse, lefts + 1
            while lefts or (rights and right != NONE):
                has_right = rights and right != NONE
                if lefts and not (has_right and edges[right].total > edges[left].total):
                    taken, left, lefts = left, edges[left].worse, lefts - 1
                else:
                    taken, right, rights = right, edges[right].worse, rights - 1
                if last == NONE:
                    head = taken
                else:
                    edges[last].worse = taken
                last = taken
        edges[last].worse, width = NONE, 2 * width
    return head


@inline
def _key(search: Search, key: int, number: int) -> int:
    """Of some words, followed by those of an edge."""
    if number >= 0:
        edge = search.graph.edges[number]
        span, option = search.table.spans[edge.span], search.options.records[edge.option]
        for slot in range(option.first_slot, option.first_slot + option.length):
            word = search.options.words[slot].id
            if word == NONE:
                word = ~search.table.words[arc_of(search.table, span, 0).position]
            key = mix(key, word)
    return key


@subroutine
def _read(ways: np.ndarray, end: int, paths: np.ndarray) -> None:
    for row in range(len(paths)):
        way, step, end = ways[end].before, 0, ways[end].next
        while way:
            paths[row, step], way, step = ways[way].edge, ways[way].before, step + 1
        paths[row, step] = NONE
