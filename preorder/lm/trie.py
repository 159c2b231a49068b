"""N-grams as a trie, one level an order, and its conversion to and from the automaton."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot
from preorder.core.errors import PreorderError
from preorder.core.parallel import chunks, map_in_order
from preorder.core.ragged import Ragged
from preorder.core.storage import read_only_view
from preorder.core.text import Vocabulary
from preorder.lm.lookup import ARC, NO_CONTEXT, VACANT, Automaton, advance, home_slot, next_slot
from preorder.lm.model import LanguageModel

_NO_STATE = -1
_NGRAMS_PER_CHUNK = 1 << 16


class Level(NamedTuple):
    """The n-grams of one order, sorted by context and word. Unigram `i` is word `i`."""

    contexts: np.ndarray  # int32 index of all but the last word in the level below; 0 for unigrams
    words: np.ndarray  # int32 last word
    scores: np.ndarray  # float32 natural log probability; NaN asks for the backed-off one
    backoffs: np.ndarray  # float32 natural log weight of the whole n-gram as a context


def to_model(vocabulary: Vocabulary, levels: Sequence[Level], threads: int = 1) -> LanguageModel:
    """Build the automaton. An n-gram's suffixes need not be in the trie."""
    model, states = _lay_out(vocabulary, levels)
    unigrams = model.cells[NO_CONTEXT + 1 :][: len(vocabulary)]
    unigrams["word"], unigrams["score"] = levels[0].words, levels[0].scores
    unigrams["state"] = np.where(states[0] == _NO_STATE, NO_CONTEXT, states[0])
    for level, context_states, own_states in zip(levels[1:], states, states[1:], strict=False):
        add = partial(_add_arcs, model.automaton, level, context_states, own_states)
        list(map_in_order(add, _cut_between_contexts(level.contexts), threads))
    return replace(model, cells=read_only_view(model.cells))  # as once stored


def from_model(model: LanguageModel) -> Iterator[Level]:
    """Recover the trie."""
    headers = model.automaton.states
    parents, states = np.zeros(1, np.int32), np.array([NO_CONTEXT])
    for _ in range(model.order):
        slots = headers["slots"][states]
        tables = Ragged.from_lengths(np.repeat(states + 1, slots), slots)
        arcs = model.cells[tables.values + tables.positions().values]
        contexts = np.repeat(parents, slots)
        used = np.flatnonzero(arcs["word"] != VACANT)
        used = used[np.lexsort((arcs["word"][used], contexts[used]))]
        arcs, contexts = arcs[used], contexts[used]
        # States lie in order of length, so an arc past all of this length leads to its own n-gram.
        parents = np.flatnonzero(arcs["state"] > states.max(initial=0)).astype(np.int32)
        states = arcs["state"][parents]
        backoffs = np.zeros(len(arcs), np.float32)
        backoffs[parents] = headers["backoff"][states]
        yield Level(contexts, arcs["word"], arcs["score"], backoffs)


def _lay_out(
    vocabulary: Vocabulary, levels: Sequence[Level]
) -> tuple[LanguageModel, list[np.ndarray]]:
    """Make a model with states but no arcs, and give each level's states, or `_NO_STATE`."""
    sizes = list(map(_cell_counts, levels, levels[1:]))
    first_free = NO_CONTEXT + 1 + len(vocabulary)
    cell_count = first_free + sum(int(size.sum()) for size in sizes)
    if cell_count > VACANT:
        raise PreorderError("the language model has too many n-grams: prune it or lower its order")
    cells = np.zeros(cell_count, ARC)
    cells["word"] = VACANT
    model = LanguageModel(vocabulary, cells, len(levels))
    headers = model.automaton.states
    headers["slots"][NO_CONTEXT] = len(vocabulary)
    states = []
    for level in levels[:-1]:
        size = sizes.pop(0)
        present = size > 0
        starts = first_free + np.cumsum(size, dtype=np.int32) - size
        headers["slots"][starts[present]] = size[present] - 1
        headers["backoff"][starts[present]] = level.backoffs[present]
        states.append(np.where(present, starts, _NO_STATE))
        first_free += int(size.sum())
    return model, [*states, np.full(len(levels[-1].words), _NO_STATE, np.int32)]


def _cell_counts(level: Level, longer: Level) -> np.ndarray:
    """An n-gram needs a state only if it is extended or has a back-off weight."""
    arcs = np.bincount(longer.contexts, minlength=len(level.words)).astype(np.int32)
    return np.where((arcs > 0) | (level.backoffs != 0), 1 + arcs + arcs // 2, 0)


def _cut_between_contexts(contexts: np.ndarray) -> list[tuple[int, int]]:
    """Spans of n-grams that write to different states, so that threads can share them out."""
    firsts = contexts[[chunk.start for chunk in chunks(len(contexts), _NGRAMS_PER_CHUNK)]]
    starts = np.searchsorted(contexts, firsts).tolist()
    return list(zip(starts, [*starts[1:], len(contexts)], strict=False))


@hot
def _add_arcs(
    automaton: Automaton,
    level: Level,
    context_states: np.ndarray,
    own_states: np.ndarray,
    span: tuple[int, int],
) -> None:
    """Add n-grams once all shorter ones are in. As in Aho-Corasick, those give each its suffix."""
    for ngram in range(span[0], span[1]):
        state, word = context_states[level.contexts[ngram]], level.words[ngram]
        context = automaton.states[state]
        shorter_score, suffix = advance(automaton, context.suffix, word)
        slot = home_slot(word, context.slots)
        while automaton.arcs[state + 1 + slot].word != VACANT:
            slot = next_slot(slot, context.slots)
        arc = automaton.arcs[state + 1 + slot]
        arc.word = word
        score = level.scores[ngram]
        arc.score = context.backoff + shorter_score if np.isnan(score) else score
        if own_states[ngram] == _NO_STATE:
            arc.state = suffix
        else:
            arc.state = own_states[ngram]
            automaton.states[arc.state].suffix = suffix
