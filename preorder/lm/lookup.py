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

STATE = np.dtype([("slots", np.int32), ("backoff", np.float32), ("suffix", np.int32)], align=True)
ARC = np.dtype([("word", np.int32), ("score", np.float32), ("state", np.int32)], align=True)

NO_CONTEXT = 0  # the state of the empty history; its slots are indexed by word, not hashed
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
    backoff = np.float32(0)
    while state != NO_CONTEXT:
        context = automaton.states[state]
        slot = home_slot(word, context.slots)
        for _ in range(context.slots):
            arc = automaton.arcs[np.uint64(state + 1 + slot)]
            if arc.word == word:
                return backoff + arc.score, arc.state
            if arc.word > word:  # words are inserted in rising order, so ours would lie here
                break
            slot = next_slot(slot, context.slots)
        backoff += context.backoff
        state = context.suffix
    arc = automaton.arcs[np.uint64(NO_CONTEXT + 1 + word)]
    return backoff + arc.score, arc.state


@inline
def home_slot(word: int, slots: int) -> int:
    """Fibonacci hashing, scaled to the table without a division."""
    return ((word * 0x9E3779B1) & 0xFFFFFFFF) * slots >> 32


@inline
def next_slot(slot: int, slots: int) -> int:
    return slot + 1 if slot + 1 < slots else 0
