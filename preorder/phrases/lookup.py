"""The phrase table as the decoder reads it: a trie of source phrases, each with its options.

The phrases that begin with the same two words form a branch, as does each one-word phrase. A
branch's nodes lie together in breadth-first order, so a node's children and options both stop where
those of the next node start. Whatever many options have in common (links, phrase probabilities,
orientation scores) is stored once.

A phrase's first word leads to a node that is not stored, numbered after all that are.
"""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.integers import wide
from preorder.core.ragged import Ragged

ROOT_NODE = 0
NO_NODE = -1
LOWEST_SCORE = -100.0  # stands for log 0, as in Moses

# A branch's first node is found through `branch_nodes`. It falls in the child range of the node
# before it, where this word keeps it from matching.
BRANCH_START = -1
NO_SECOND_WORD = -1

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
    first_branches: np.ndarray  # int32 for each source word, and one more to close the ranges
    second_words: np.ndarray  # int32 of each branch, sorted among those of one first word
    branch_nodes: np.ndarray  # int32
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
    if source_word < 0 or source_word >= len(table.first_branches) - 1:
        return NO_NODE
    if node == ROOT_NODE:
        begins = table.first_branches[source_word + 1] > table.first_branches[source_word]
        return len(table.nodes) + source_word if begins else NO_NODE
    if node >= len(table.nodes):
        first_word = node - len(table.nodes)
        low, high = table.first_branches[first_word], table.first_branches[first_word + 1]
        branch = _bisect(table.second_words, low, high, source_word)
        return NO_NODE if branch == NO_NODE else table.branch_nodes[branch]
    low, high = table.nodes[node].first_child, table.nodes[node + 1].first_child
    return _bisect(table.nodes["word"], low, high, source_word)


@inline
def _bisect(words: np.ndarray, low: int, high: int, word: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if words[middle] == word:
            return middle
        if words[middle] < word:
            low = middle + 1
        else:
            high = middle
    return NO_NODE


@inline
def option_range(table: PhraseArrays, node: int) -> tuple[int, int]:
    """First and stop. The range is empty where the node only begins longer phrases."""
    if node >= len(table.nodes):
        branch = table.first_branches[node - len(table.nodes)]
        if table.second_words[branch] != NO_SECOND_WORD:
            return 0, 0
        node = table.branch_nodes[branch]
    return wide(table.nodes[node].first_option), wide(table.nodes[node + 1].first_option)


@hot
def have_options(table: PhraseArrays, phrases: Ragged, found: np.ndarray) -> None:
    for row in range(len(found)):
        node = ROOT_NODE
        for word in phrases.values[phrases.offsets[row] : phrases.offsets[row + 1]]:
            node = child(table, node, word) if node != NO_NODE else NO_NODE
        first, stop = option_range(table, node) if node != NO_NODE else (0, 0)
        found[row] = stop > first


@inline
def target_slice(table: PhraseArrays, option: int) -> slice:
    """Its part of `target_words`."""
    entry = table.options[option]
    return slice(entry.target_start, entry.target_start + entry.target_length)


@inline
def link_slice(table: PhraseArrays, option: int) -> slice:
    """Its part of `links`."""
    link_set = table.options[option].link_set
    return slice(table.link_offsets[link_set], table.link_offsets[link_set + 1])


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
