"""The best distinct translations in a search graph, found as deviations from the best paths."""

import heapq
from typing import Any

import numpy as np

from preorder.core.compiled import inline, kernel
from preorder.core.hashing import mix
from preorder.decode.records import NONE
from preorder.decode.search import Search
from preorder.decode.spans import arc_of

# Most paths only cut the same words into other phrases. This many are tried for each one wanted.
PATHS_PER_TRANSLATION = 30


@kernel
def best_paths(search: Search, count: int, tries: int) -> np.ndarray:
    """Rows of edges from the last phrase to the first, each ended by NONE; the best row first."""
    graph, length = search.graph, len(search.table.words)
    edges = graph.edges
    paths = np.empty((tries, length + 1), np.int32)
    kept = np.empty((count, length + 1), np.int32)
    keys = np.empty(count, np.int64)
    found = 0

    # A candidate follows an earlier path up to some step, and takes another edge there.
    first, stop = graph.stack_starts[length], graph.stack_starts[length + 1]
    queue = [(-edges[edge].total, 0, 0, edge) for edge in range(first, min(stop, first + tries))]
    for path in range(tries):
        if not queue or found == count:
            break
        cost, followed, turn, edge = heapq.heappop(queue)
        for step in range(turn):
            paths[path, step] = paths[followed, step]
        step = turn
        while edge != 0:
            paths[path, step] = edge
            worse: Any = np.int64(edges[edge].worse)  # the queue's entries must have one type
            if worse != NONE:
                deviation = cost + edges[edge].total - edges[worse].total
                heapq.heappush(queue, (deviation, path, step, worse))
            step, edge = step + 1, edges[edge].previous
        paths[path, step] = NONE

        keys[found] = _translation_key(search, paths[path])
        if _is_new(keys, found):
            for i in range(step + 1):
                kept[found, i] = paths[path, i]
            found += 1
    return kept[:found]


@inline
def _translation_key(search: Search, path: np.ndarray) -> int:
    key = 0
    for step in path:
        if step == NONE:
            break
        edge = search.graph.edges[step]
        span, option = search.table.spans[edge.span], search.options.records[edge.option]
        for slot in range(option.first_slot + option.length - 1, option.first_slot - 1, -1):
            word = search.options.words[slot].id
            if word == NONE:
                word = ~search.table.words[arc_of(search.table, span, 0).position]
            key = mix(key, word)
    return key


@inline
def _is_new(keys: np.ndarray, last: int) -> bool:
    index = 0
    while keys[index] != keys[last]:
        index += 1
    return index == last
