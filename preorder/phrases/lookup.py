"""The phrase table as the decoder reads it: a trie of source phrases, each with its options.

The phrases that begin with one word form a branch, whose nodes lie together in breadth-first order.
So a node's children and options both stop where those of the next node start. Whatever many options
have in common (links, phrase probabilities, orientation scores) is stored once.
"""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import inline

ROOT_NODE = 0
NO_NODE = -1
LOWEST_SCORE = -100.0  # stands for log 0, as in Moses

# The first node of a branch is found through `branches`. It falls in the child range of the node
# before it, where this word keeps it from matching.
BRANCH_START = -1

NODE = np.dtype([("word", "i4"), ("first_child", "i4"), ("first_option", "i4")])
OPTION = np.dtype(
    [
        ("inverse_lexical", "f4"),
        ("direct_lexical", "f4"),
        ("profile", "i4"),
        ("link_set", "i4"),
        ("target_start", "i4"),
        ("target_length", "u1"),
    ]
)
PROFILE = np.dtype([("inverse", "f4"), ("direct", "f4"), ("orientation_row", "i4")])


class PhraseArrays(NamedTuple):
    branches: np.ndarray  # int32 node of each source word, or NO_NODE
    nodes: np.ndarray  # NODE; siblings are sorted by word, and one extra node closes the ranges
    options: np.ndarray  # OPTION
    profiles: np.ndarray  # PROFILE
    orientations: np.ndarray  # float32 rows of 8
    target_words: np.ndarray  # int32; target phrases are spans of it, and may overlap
    links: np.ndarray  # uint8 rows (source, target), sorted within a link set
    link_offsets: np.ndarray  # int64 start of each link set, and the end of the last


@inline
def child(table: PhraseArrays, node: int, source_word: int) -> int:
    """The node of `node`'s phrase followed by the word, or -1 if no phrase begins like that."""
    if source_word < 0 or source_word >= len(table.branches):
        return NO_NODE
    if node == ROOT_NODE:
        return table.branches[source_word]
    low, high = table.nodes[node].first_child, table.nodes[node + 1].first_child
    while low < high:
        middle = (low + high) >> 1
        word = table.nodes[middle].word
        if word == source_word:
            return middle
        if word < source_word:
            low = middle + 1
        else:
            high = middle
    return NO_NODE


@inline
def option_range(table: PhraseArrays, node: int) -> tuple[int, int]:
    """First and stop. The range is empty where the node only begins longer phrases."""
    return _wide(table.nodes[node].first_option), _wide(table.nodes[node + 1].first_option)


@inline
def target_length(table: PhraseArrays, option: int) -> int:
    return _wide(table.options[option].target_length)


@inline
def target_word(table: PhraseArrays, option: int, i: int) -> int:
    return table.target_words[table.options[option].target_start + i]


@inline
def translation_score(table: PhraseArrays, option: int, k: int) -> float:
    """Natural log of p(f|e), lex(f|e), p(e|f) or lex(e|f), for k from 0 to 3."""
    entry = table.options[option]
    if k == 0:
        return table.profiles[entry.profile].inverse
    if k == 1:
        return entry.inverse_lexical
    if k == 2:
        return table.profiles[entry.profile].direct
    return entry.direct_lexical


@inline
def orientation_score(table: PhraseArrays, option: int, k: int) -> float:
    """Natural log for monotone, swap, discontinuous left and right: backward, then forward.

    An msd model has its discontinuous score in both columns. With no model or no entry, all are 0.
    """
    return table.orientations[table.profiles[table.options[option].profile].orientation_row, k]


@inline
def linked_source(table: PhraseArrays, option: int, i: int) -> int:
    """The first offset in the source phrase that target word `i` is linked to, or -1."""
    link_set = table.options[option].link_set
    for link in range(table.link_offsets[link_set], table.link_offsets[link_set + 1]):
        if table.links[link, 1] == i:
            return table.links[link, 0]
    return -1


@inline
def _wide(number: int) -> int:
    """Numba's `int` keeps a narrow type, for which each kernel called would be compiled again."""
    return np.int64(number)  # type: ignore[return-value]
