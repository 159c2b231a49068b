"""Biaffine scores (Dozat and Manning 2017), and the best projective tree under them (Eisner 1996).

Each kernel works on one word or sentence at a time, so its sums have a fixed order. Their inputs
come from rectifiers and are mostly zero, which the loops skip.
"""

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.ragged import Ragged
from preorder.core.trees import ROOT
from preorder.networks.sparse import Entries, add_product, append_positive, padded

# The two kinds of span from a head to another word. An arc span ends at a dependent of the head
# whose far side is still open; a complete span holds all of the head's descendants on that side.
_ARC, _COMPLETE = 0, 1
_SPAN = np.dtype([("kind", np.int64), ("head", np.int64), ("end", np.int64)])


class Classifier:
    """Picks the class `c` with the highest `first @ weights[:, :, c] @ second + bias[c]`.

    No input is negative.
    """

    def __init__(self, weights: np.ndarray, bias: np.ndarray) -> None:
        self._weights, self._bias = padded(weights), padded(bias, -np.inf)

    def __call__(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        scores, bounds = np.tile(self._bias, (len(first), 1)), np.zeros(len(second) + 1, np.int64)
        _add_class_scores(first, second, Entries.room(second.size), bounds, self._weights, scores)
        return scores.argmax(axis=1).astype(np.int32)


def best_heads(dependents: np.ndarray, heads: np.ndarray, sentences: Ragged) -> np.ndarray:
    """The projective trees with one root in which the arcs' `dependent @ head` sum highest.

    Each sentence starts with an extra item for the root, whose own result is ROOT. The other
    results count from that item.
    """
    size = sentences.lengths.max()
    chosen = np.full(len(dependents), ROOT, np.int32)
    arcs, chart = np.empty((size, size), np.float32), np.empty((2, size, size), np.float32)
    splits, pending = np.empty(chart.shape, np.int64), np.empty(2 * size, _SPAN)
    by_feature = np.ascontiguousarray(dependents.T)
    _parse_all(by_feature, heads, sentences.offsets, arcs, chart, splits, pending, chosen)
    return chosen


@hot
def _add_class_scores(
    first: np.ndarray,
    second: np.ndarray,
    live: Entries,
    bounds: np.ndarray,
    weights: np.ndarray,
    scores: np.ndarray,
) -> None:
    """`live` gets the entries of `second`, and `bounds` where each row's start."""
    for row in range(len(second)):
        bounds[row + 1] = append_positive(live, bounds[row], second[row])
    for i in range(first.shape[1]):  # outermost, so that its weights stay in the cache
        for row in range(len(scores)):
            if first[row, i] != 0:
                own = range(bounds[row], bounds[row + 1])
                add_product(scores[row], first[row, i], live, own, weights[i])


@inline
def _add_scaled(total: np.ndarray, scale: float, values: np.ndarray) -> None:
    for index in range(len(values)):
        total[index] += scale * values[index]


@hot
def _parse_all(
    dependents: np.ndarray,
    heads: np.ndarray,
    offsets: np.ndarray,
    arcs: np.ndarray,
    chart: np.ndarray,
    splits: np.ndarray,
    pending: np.ndarray,
    chosen: np.ndarray,
) -> None:
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        size = stop - start
        for head in range(size):
            for dependent in range(size):
                arcs[head, dependent] = 0
            for feature in range(len(dependents)):
                value = heads[start + head, feature]
                if value != 0:
                    _add_scaled(arcs[head], value, dependents[feature][start:stop])
        for word in range(1, size):
            chart[_COMPLETE, word, word] = 0
        for width in range(1, size - 1):
            for left in range(1, size - width):
                _fill_spans(arcs, chart, splits, left, left + width)
        _trace(splits, _best_root(arcs, chart, size), pending, chosen[start:stop])


@inline
def _fill_spans(
    arcs: np.ndarray, chart: np.ndarray, splits: np.ndarray, left: int, right: int
) -> None:
    best, best_split = -np.inf, left
    for split in range(left, right):
        score = chart[_COMPLETE, left, split] + chart[_COMPLETE, right, split + 1]
        if score > best:
            best, best_split = score, split
    for head, end in ((left, right), (right, left)):
        chart[_ARC, head, end] = best + arcs[head, end]
        splits[_ARC, head, end] = best_split
        top, top_split = -np.inf, end
        for split in range(left + (head == left), right + (head == left)):
            score = chart[_ARC, head, split] + chart[_COMPLETE, split, end]
            if score > top:
                top, top_split = score, split
        chart[_COMPLETE, head, end] = top
        splits[_COMPLETE, head, end] = top_split


@inline
def _best_root(arcs: np.ndarray, chart: np.ndarray, size: int) -> int:
    best, root = -np.inf, 1
    for word in range(1, size):
        score = arcs[0, word] + chart[_COMPLETE, word, 1] + chart[_COMPLETE, word, size - 1]
        if score > best:
            best, root = score, word
    return root


@inline
def _trace(splits: np.ndarray, root: int, pending: np.ndarray, chosen: np.ndarray) -> None:
    chosen[root] = 0
    count = _push(pending, 0, _COMPLETE, root, 1)
    count = _push(pending, count, _COMPLETE, root, len(chosen) - 1)
    while count:
        count -= 1
        kind, head, end = pending[count].kind, pending[count].head, pending[count].end
        split = splits[kind, head, end]
        if kind == _ARC:
            chosen[end] = head
            count = _push(pending, count, _COMPLETE, min(head, end), split)
            count = _push(pending, count, _COMPLETE, max(head, end), split + 1)
        else:
            count = _push(pending, count, _ARC, head, split)
            count = _push(pending, count, _COMPLETE, split, end)


@inline
def _push(pending: np.ndarray, count: int, kind: int, head: int, end: int) -> int:
    span = pending[count]
    span.kind, span.head, span.end = kind, head, end
    return count + (head != end)
