"""Dependency trees as nodes whose children can be permuted (Jehl et al. 2014).

A word with dependents is a node. Its children are their subtrees, and a leaf for the word itself.
"""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline, kernel, subroutine
from preorder.core.ragged import Ragged
from preorder.core.trees import ROOT

# `word`, `start` and `stop` count tokens from the start of the whole batch of sentences.
NODE = np.dtype([(name, "i4") for name in ("sentence", "word", "first_child", "stop_child")])
CHILD = np.dtype([(name, "i4") for name in ("word", "start", "stop")])
PAIR = np.dtype([(name, "i4") for name in ("node", "left", "right")])


class Siblings(NamedTuple):
    offsets: np.ndarray  # of the sentences' tokens
    nodes: np.ndarray
    children: np.ndarray  # node by node, from left to right
    pairs: np.ndarray  # every two children of a node; by node, then left, then right


def find_siblings(heads: Ragged) -> Siblings:
    return _find(Ragged(heads.values.astype(np.int32), heads.offsets))


@kernel
def _find(heads: Ragged) -> Siblings:
    tokens = len(heads.values)
    nodes, children = np.empty(tokens, NODE), np.empty(2 * tokens, CHILD)
    starts, stops = np.empty(tokens, np.int32), np.empty(tokens, np.int32)
    node_count = child_count = pair_count = 0
    for sentence in range(len(heads.offsets) - 1):
        offset = heads.offsets[sentence]
        tree = heads.values[offset : heads.offsets[sentence + 1]]
        make_projective(tree)
        _measure_subtrees(tree, starts, stops)
        for word in range(len(tree)):
            if stops[word] - starts[word] == 1:
                continue
            node = nodes[node_count]
            node.sentence, node.word, node.first_child = sentence, offset + word, child_count
            for other in range(starts[word], stops[word]):
                if other == word or tree[other] == word:
                    child = children[child_count]
                    child.word = offset + other
                    child.start = offset + (word if other == word else starts[other])
                    child.stop = offset + (word + 1 if other == word else stops[other])
                    child_count += 1
            node.stop_child, width = child_count, child_count - node.first_child
            node_count, pair_count = node_count + 1, pair_count + width * (width - 1) // 2

    pairs = np.empty(pair_count, PAIR)
    _list_pairs(nodes[:node_count], pairs)
    return Siblings(heads.offsets, nodes[:node_count], children[:child_count], pairs)


@hot
def make_projective(heads: np.ndarray) -> None:
    """Lift the shortest crossing arc to its grandparent until none crosses (Nivre 2005)."""
    while True:
        lifted, shortest = ROOT, len(heads)
        for word in range(len(heads)):
            length = abs(word - heads[word])
            if heads[word] != ROOT and length < shortest and not _is_projective(heads, word):
                lifted, shortest = word, length
        if lifted == ROOT:
            return
        heads[lifted] = heads[heads[lifted]]


@inline
def _is_projective(heads: np.ndarray, word: int) -> bool:
    """Whether all the words between this one and its head descend from that head."""
    head = heads[word]
    for between in range(min(word, head) + 1, max(word, head)):
        ancestor = heads[between]
        while ancestor != head:
            if ancestor == ROOT:
                return False
            ancestor = heads[ancestor]
    return True


@subroutine
def _measure_subtrees(heads: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> None:
    for word in range(len(heads)):
        starts[word], stops[word] = word, word + 1
    for word in range(len(heads)):
        ancestor = heads[word]
        while ancestor != ROOT:
            starts[ancestor] = min(starts[ancestor], word)
            stops[ancestor] = max(stops[ancestor], word + 1)
            ancestor = heads[ancestor]


@subroutine
def _list_pairs(nodes: np.ndarray, pairs: np.ndarray) -> None:
    count = 0
    for node in range(len(nodes)):
        for left in range(nodes[node].first_child, nodes[node].stop_child):
            for right in range(left + 1, nodes[node].stop_child):
                pairs[count].node, pairs[count].left, pairs[count].right = node, left, right
                count += 1
