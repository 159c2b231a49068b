"""A back-off n-gram model as an automaton, and the one step that scores a word.

A state stands for the longest end of the history that can still change a score, so hypotheses with
equal states may be recombined. All scores are natural logarithms.

The model is one array of 12-byte cells. A state is the index of a `STATE` cell, and the cells after
it are a small hash table of its `ARC`s. Most states have a single arc, so a lookup, hit or miss,
seldom reads a second cache line.
"""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import inline
from preorder.core.integers import wide

STATE = np.dtype([("slots", np.int32), ("backoff", np.float32), ("suffix", np.int32)], align=True)
ARC = np.dtype([("word", np.int32), ("score", np.float32), ("state", np.int32)], align=True)

NO_CONTEXT = 0  # the state of the empty history; its slots are indexed by word, not hashed
BACKED_OFF = -1
VACANT = 2**31 - 1  # the word of an unused slot


class Automaton(NamedTuple):
    states: np.ndarray  # the cells, viewed as STATE
    arcs: np.ndarray  # the same memory, viewed as ARC
    start: int  # the state after <s>
    end_word: int
    unknown_word: int


@inline
def advance(automaton: Automaton, state: int, word: int) -> tuple[float, int]:
    """Return the log probability of a word of the model's vocabulary, and the state after it."""
    score, after = back_off(automaton, state, word, NO_CONTEXT)
    if after != BACKED_OFF:
        return score, after
    arc = automaton.arcs[np.uint64(NO_CONTEXT + 1 + word)]
    return score + arc.score, wide(arc.state)


@inline
def back_off(automaton: Automaton, state: int, word: int, floor: int) -> tuple[float, int]:
    """Like `advance`, within the contexts that are longer than `floor`, an end of the history.

    If none has the word, it returns the cost of backing off so far, and `BACKED_OFF`.
    """
    backoff, state = np.float32(0), wide(state)
    while state > floor:  # states lie in order of length
        cell = find_arc(automaton, state, word)
        if cell:
            arc = automaton.arcs[np.uint64(cell)]
            return backoff + arc.score, wide(arc.state)
        context = automaton.states[np.uint64(state)]
        backoff, state = backoff + context.backoff, wide(context.suffix)
    return backoff, BACKED_OFF  # type: ignore[return-value]


@inline
def find_arc(automaton: Automaton, state: int, word: int) -> int:
    """The cell of the word's arc from a state other than `NO_CONTEXT`, or 0."""
    slots = automaton.states[np.uint64(state)].slots
    slot = home_slot(word, slots)
    for _ in range(slots):
        found = automaton.arcs[np.uint64(state + 1 + slot)].word
        if found >= word:  # words are inserted in rising order, so ours cannot lie further on
            return state + 1 + slot if found == word else 0
        slot = next_slot(slot, slots)
    return 0


@inline
def home_slot(word: int, slots: int) -> int:
    """Fibonacci hashing, scaled to the table without a division."""
    return ((word * 0x9E3779B1) & 0xFFFFFFFF) * slots >> 32


@inline
def next_slot(slot: int, slots: int) -> int:
    return slot + 1 if slot + 1 < slots else 0
