"""Rules that permute a window of adjacent children (Genzel 2010), and the trees that they act on.

A word's traits are one int64: the ids of its universal tag, treebank tag and label, 16 bits each.
Ids count from 1. A 0 is an unknown value in a tree, and no condition in a rule.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from preorder.core.compiled import inline, kernel, subroutine
from preorder.core.text import Text, Vocabulary
from preorder.core.trees import ROOT, Trees
from preorder.reorder.siblings import Siblings

MAX_WIDTH = 4
PARENT, NODE, FIRST_CHILD = 0, 1, 2  # the places that a rule can ask about
PLACES = FIRST_CHILD + MAX_WIDTH
TAG, FINE_TAG, LABEL = TRAITS = range(3)
TRAIT_BITS = 16
TRAIT_MASK = (1 << TRAIT_BITS) - 1
HEAD = TRAIT_MASK  # the label of a node's own leaf
_INDEXED_IDS = 64  # of each trait; further ones share their rows of the index

RULE = np.dtype(
    [
        ("masks", "i8", PLACES),  # the traits that it asks about at each place
        ("traits", "i8", PLACES),  # and what they must be
        ("width", "i8"),
        ("permutation", "i8", MAX_WIDTH),  # the window's children in their new order
        ("saved", "i8"),  # crossings, in training
        ("helped", "i8"),  # sentences
        ("hurt", "i8"),
    ]
)
TREE_NODE = np.dtype(
    [
        ("parent_traits", "i8"),
        ("traits", "i8"),
        ("sentence", "i4"),
        ("start", "i4"),
        ("stop", "i4"),
    ],
    align=True,
)
TREE_CHILD = np.dtype([("traits", "i8"), ("origin", "i8")])  # its index before any rule


class Forest(NamedTuple):
    nodes: np.ndarray  # with their children's `start` and `stop`
    children: np.ndarray  # in their present order
    bitsets: np.ndarray  # the index: for each condition, a bit for each node that may meet it


def trait_columns(trees: Trees) -> tuple[Text, ...]:
    return trees.tags, trees.fine_tags, trees.labels


def word_traits(trees: Trees, vocabularies: list[Vocabulary]) -> np.ndarray:
    traits = np.zeros(len(trees.heads.values), np.int64)
    for trait, column, vocabulary in zip(TRAITS, trait_columns(trees), vocabularies, strict=True):
        ids = column.ids_in(vocabulary).values.astype(np.int64) + 1
        traits |= np.where(ids < HEAD, ids, 0) << trait * TRAIT_BITS
    return traits


def plant_forest(trees: Trees, siblings: Siblings, vocabularies: list[Vocabulary]) -> Forest:
    traits, words = word_traits(trees, vocabularies), siblings.nodes["word"]
    nodes = np.zeros(len(words), TREE_NODE)
    nodes["sentence"], nodes["traits"] = siblings.nodes["sentence"], traits[words]
    nodes["start"], nodes["stop"] = siblings.nodes["first_child"], siblings.nodes["stop_child"]
    heads = trees.heads.values[words]
    parents = traits[siblings.offsets[nodes["sentence"]] + heads]
    nodes["parent_traits"] = np.where(heads == ROOT, 0, parents)

    children = np.empty(len(siblings.children), TREE_CHILD)
    children["traits"], children["origin"] = traits[siblings.children["word"]], range(len(children))
    own_leaves = siblings.children["word"] == np.repeat(words, nodes["stop"] - nodes["start"])
    children["traits"][own_leaves] |= HEAD << LABEL * TRAIT_BITS
    return index_forest(nodes, children)


@kernel
def index_forest(nodes: np.ndarray, children: np.ndarray) -> Forest:
    rows = (FIRST_CHILD + 1) * (LABEL + 1) * _INDEXED_IDS
    index = np.zeros((rows, (len(nodes) + 63) // 64), np.int64)
    for number, node in enumerate(nodes):
        block, bit = number // 64, 1 << number % 64
        for trait in range(LABEL + 1):
            index[_index_row(PARENT, trait, node.parent_traits), block] |= bit
            index[_index_row(NODE, trait, node.traits), block] |= bit
            for child in range(node.start, node.stop):
                index[_index_row(FIRST_CHILD, trait, children[child].traits), block] |= bit
    return Forest(nodes, children, index)


@inline
def _index_row(place: int, trait: int, traits: int) -> int:
    """Children share their rows wherever they stand, so the index holds as they move."""
    group = min(place, FIRST_CHILD) * (LABEL + 1) + trait
    return group * _INDEXED_IDS + (traits >> trait * TRAIT_BITS) % _INDEXED_IDS


@kernel
def candidate_nodes(forest: Forest, rule: np.record) -> np.ndarray:
    """The nodes, in order, that the index can't rule out. The rule needs a condition."""
    blocks = np.full(forest.bitsets.shape[1], -1, np.int64)
    for place in range(PLACES):
        for trait in range(LABEL + 1):
            if rule.masks[place] >> trait * TRAIT_BITS & TRAIT_MASK:
                row = _index_row(place, trait, rule.traits[place])
                for block in range(len(blocks)):
                    blocks[block] &= forest.bitsets[row, block]
    found, count = np.empty(len(forest.nodes), np.int32), 0
    for block, bits in enumerate(blocks):
        while bits:
            found[count] = 64 * block + trailing_zeros(bits)
            bits, count = bits & bits - 1, count + 1
    return found[:count]


@inline
def next_match(forest: Forest, rule: np.record, node: np.record, start: int) -> int:
    """Where the node's first matching window from `start` on begins, or -1."""
    if (
        node.parent_traits & rule.masks[PARENT] != rule.traits[PARENT]
        or node.traits & rule.masks[NODE] != rule.traits[NODE]
    ):
        return -1
    for window in range(start, node.stop - rule.width + 1):
        differences = 0
        for child in range(rule.width):
            asked = forest.children[window + child].traits & rule.masks[FIRST_CHILD + child]
            differences |= asked ^ rule.traits[FIRST_CHILD + child]
        if differences == 0:
            return window
    return -1


@kernel
def apply_rules(forest: Forest, rules: np.ndarray) -> None:
    """Each rule in turn permutes its windows from left to right, skipping those that overlap."""
    scratch = np.empty(MAX_WIDTH, TREE_CHILD)
    for rule in rules:
        _apply(forest, rule, candidate_nodes(forest, rule), scratch)


@subroutine
def _apply(forest: Forest, rule: np.record, candidates: np.ndarray, scratch: np.ndarray) -> None:
    for candidate in candidates:
        node = forest.nodes[candidate]
        window = next_match(forest, rule, node, node.start)
        while window >= 0:
            for child in range(rule.width):
                scratch[child] = forest.children[window + rule.permutation[child]]
            for child in range(rule.width):
                forest.children[window + child] = scratch[child]
            window = next_match(forest, rule, node, window + rule.width)
