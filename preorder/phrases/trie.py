"""Arranging source phrases as the branches that `phrases.lookup` describes."""

from typing import NamedTuple

import numpy as np

from preorder.phrases.codebook import Spans
from preorder.phrases.lookup import BRANCH_START


class Branches(NamedTuple):
    """Branches in the order of their first words."""

    first_words: np.ndarray  # of each branch
    words: np.ndarray  # of each node
    first_children: np.ndarray  # of each node
    phrase_nodes: np.ndarray  # the node of each phrase given


def grow_branches(phrases: Spans) -> Branches:
    """Make a node for each distinct prefix of the phrases, which may repeat but not be empty."""
    first_words, phrase_nodes = np.unique(phrases.values[phrases.starts], return_inverse=True)
    # Nodes are first numbered level by level across all the branches.
    words = [np.full(len(first_words), BRANCH_START)]
    parents = [np.empty(0, np.int64)]
    branch_of = np.arange(len(first_words))
    growing = np.arange(len(phrase_nodes))
    for depth in range(1, phrases.lengths.max(initial=0)):
        growing = growing[phrases.lengths[growing] > depth]
        steps = phrase_nodes[growing] << 32 | phrases.values[phrases.starts[growing] + depth]
        edges, edge_of = np.unique(steps, return_inverse=True)
        phrase_nodes[growing] = len(branch_of) + edge_of
        words.append(edges & 0xFFFFFFFF)
        parents.append(edges >> 32)
        branch_of = np.append(branch_of, branch_of[parents[-1]])

    order = np.argsort(branch_of, kind="stable")
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    child_counts = np.bincount(np.concatenate(parents), minlength=len(order))[order]
    # Before a node's children lie those of all earlier nodes, and the first node of each branch.
    first_children = np.cumsum(child_counts) - child_counts + branch_of[order] + 1
    columns = first_words, np.concatenate(words)[order], first_children, places[phrase_nodes]
    return Branches(*(column.astype(np.int32) for column in columns))
