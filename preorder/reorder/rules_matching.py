"""Rules that permute a window of adjacent children (Genzel 2010), and the trees that they act on.

A word's traits are one int64: the ids of its universal tag, treebank tag and label, 16 bits each.
Ids count from 1. A 0 is an unknown value in a tree, and no condition in a rule.
"""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline, kernel
from preorder.core.text import Text, Vocabulary
from preorder.core.trees import ROOT, Trees
from preorder.reorder.key_table import scramble
from preorder.reorder.siblings import Siblings

MAX_WIDTH = 4
PARENT, NODE, FIRST_CHILD = 0, 1, 2  # the places that a rule can ask about
PLACES = FIRST_CHILD + MAX_WIDTH
TAG, FINE_TAG, LABEL = TRAITS = range(3)
TRAIT_BITS = 16
TRAIT_MASK = (1 << TRAIT_BITS) - 1
HEAD = TRAIT_MASK  # the label of a node's own leaf

RULE = np.dtype(
    [
        ("signature", "i8"),  # bits that the signature of any matching node has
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
    signatures: np.ndarray  # a Bloom filter of the traits at each node, to pass over most at once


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
    return Forest(nodes, children, _sign_nodes(nodes, children))


@kernel
def _sign_nodes(nodes: np.ndarray, children: np.ndarray) -> np.ndarray:
    signatures = np.empty(len(nodes), np.int64)
    for index, node in enumerate(nodes):
        signatures[index] = signature(node.parent_traits, PARENT) | signature(node.traits, NODE)
        for child in range(node.start, node.stop):
            signatures[index] |= signature(children[child].traits, FIRST_CHILD)
    return signatures


@inline
def signature(traits: int, place: int) -> int:
    """One bit for each known trait. Children get the same bits wherever they stand."""
    bits = 0
    for trait in range(LABEL + 1):
        value = traits & TRAIT_MASK << trait * TRAIT_BITS
        if value:
            bits |= 1 << (scramble(scramble(value) ^ min(place, FIRST_CHILD)) >> 57)
    return bits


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
        _apply(forest, rule, scratch)


@hot
def _apply(forest: Forest, rule: np.record, scratch: np.ndarray) -> None:
    wanted = rule.signature
    for index in range(len(forest.nodes)):
        if forest.signatures[index] & wanted != wanted:
            continue
        node = forest.nodes[index]
        window = next_match(forest, rule, node, node.start)
        while window >= 0:
            for child in range(rule.width):
                scratch[child] = forest.children[window + rule.permutation[child]]
            for child in range(rule.width):
                forest.children[window + child] = scratch[child]
            window = next_match(forest, rule, node, window + rule.width)
