"""Arranging source phrases as the branches that `phrases.lookup` describes."""

from typing import NamedTuple

import numpy as np

from preorder.phrases.codebook import Spans
from preorder.phrases.lookup import BRANCH_START, NO_SECOND_WORD


class Branches(NamedTuple):
    """Branches in the order of their beginnings."""

    beginnings: np.ndarray  # of each branch, as `beginnings` gives them
    words: np.ndarray  # of each node
    first_children: np.ndarray  # of each node
    phrase_nodes: np.ndarray  # the node of each phrase given


def beginnings(phrases: Spans) -> np.ndarray:
    """Each phrase's first word in the high 32 bits, and its second plus one in the low ones."""
    seconds = phrases.values[phrases.starts + (phrases.lengths > 1)]
    seconds = np.where(phrases.lengths > 1, seconds, NO_SECOND_WORD) + 1
    return phrases.values[phrases.starts].astype(np.int64) << 32 | seconds


def grow_branches(phrases: Spans) -> Branches:
    """Make a node for each distinct prefix of the phrases, which may repeat but not be empty."""
    roots, phrase_nodes = np.unique(beginnings(phrases), return_inverse=True)
    # Nodes are first numbered level by level across all the branches.
    words = [np.full(len(roots), BRANCH_START)]
    parents = [np.empty(0, np.int64)]
    branch_of = np.arange(len(roots))
    growing = np.arange(len(phrase_nodes))
    for depth in range(2, phrases.lengths.max(initial=0)):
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
    columns = np.concatenate(words)[order], first_children, places[phrase_nodes]
    return Branches(roots, *(column.astype(np.int32) for column in columns))
