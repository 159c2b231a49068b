"""N-grams as a trie, one level an order, and its conversion to and from the automaton."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.blocks import release
from preorder.core.compiled import hot, inline
from preorder.core.errors import PreorderError
from preorder.core.parallel import chunks, map_in_order
from preorder.core.ragged import Ragged
from preorder.core.scratch import RecordFile, scratch_array
from preorder.core.storage import read_only_view
from preorder.core.text import Vocabulary
from preorder.lm.lookup import ARC, NO_CONTEXT, VACANT, Automaton, advance, home_slot, next_slot
from preorder.lm.model import LanguageModel

_NGRAMS_PER_CHUNK = 1 << 16


class Level(NamedTuple):
    """The n-grams of one order, sorted by context and word. Unigram `i` is word `i`."""

    contexts: np.ndarray  # int32 index of all but the last word in the level below; 0 for unigrams
    words: np.ndarray  # int32 last word
    scores: np.ndarray  # float32 natural log probability; NaN asks for the backed-off one
    backoffs: np.ndarray  # float32 natural log weight of the whole n-gram as a context

    @staticmethod
    def of_words(scores: np.ndarray) -> Level:
        words = np.arange(len(scores), dtype=np.int32)
        return Level(np.zeros_like(words), words, scores, np.zeros_like(scores))


def to_model(
    vocabulary: Vocabulary,
    levels: Sequence[Level],
    threads: int = 1,
    scratch: Path | None = None,
    interpolate: bool = False,
) -> LanguageModel:
    """Build the automaton in a scratch file. An n-gram's suffixes need not be in the trie.

    With `interpolate`, the scores past the unigrams are plain probabilities, to which the
    backed-off ones are added.
    """
    bounds = [np.array([NO_CONTEXT, NO_CONTEXT + 1 + len(vocabulary)], np.int32)]
    for level, longer in pairwise(levels):
        bounds.append(_lay_out(level, longer, int(bounds[-1][-1]), scratch))
    model = LanguageModel(vocabulary, scratch_array(int(bounds[-1][-1]), ARC, scratch), len(levels))
    model.automaton.states["slots"][NO_CONTEXT] = len(vocabulary)
    bounds.append(np.empty(0, np.int32))

    def add(order: int, span: tuple[int, int]) -> None:
        states = bounds[order], bounds[order + 1]
        _add_arcs(model.automaton, levels[order], states, span, interpolate)
        release(*levels[order], *states)

    for order, level in enumerate(levels):
        list(map_in_order(partial(add, order), cut_between_contexts(level.contexts), threads))
        release(model.cells)
    return replace(model, cells=read_only_view(model.cells))  # as once stored


def from_model(model: LanguageModel) -> Iterator[Level]:
    """Recover the trie."""
    parents, states = np.zeros(1, np.int32), np.array([NO_CONTEXT])
    for _ in range(model.order):
        owners, arcs = arcs_of(model, states)
        ranked = np.lexsort((arcs["word"], owners))
        arcs, contexts = arcs[ranked], parents[owners[ranked]]
        # States lie in order of length, so an arc past all of this length leads to its own n-gram.
        parents = np.flatnonzero(arcs["state"] > states.max(initial=0)).astype(np.int32)
        states = arcs["state"][parents]
        backoffs = np.zeros(len(arcs), np.float32)
        backoffs[parents] = model.automaton.states["backoff"][states]
        yield Level(contexts, arcs["word"], arcs["score"], backoffs)


def arcs_of(model: LanguageModel, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each arc that leaves these states, the index of its own among them; and the arcs."""
    slots = model.automaton.states["slots"][states]
    tables = Ragged.from_lengths(np.repeat(states + 1, slots), slots)
    arcs = model.cells[tables.values + tables.positions().values]
    used = arcs["word"] != VACANT
    return np.repeat(np.arange(len(states)), slots)[used], arcs[used]


def cut_between_contexts(contexts: np.ndarray) -> list[tuple[int, int]]:
    """Spans of n-grams that share no context, so that threads can share them out."""
    starts = contexts.searchsorted(contexts[::_NGRAMS_PER_CHUNK]).tolist()
    release(contexts)
    return list(pairwise(sorted({*starts, len(contexts)})))


def _lay_out(level: Level, longer: Level, first_free: int, scratch: Path | None) -> np.ndarray:
    """Where the cells of each n-gram's state start, and where the last ones stop.

    An n-gram has cells only if it is extended or has a back-off weight.
    """
    bounds = RecordFile(np.dtype(np.int32), scratch)
    bounds.append(np.array([first_free], np.int32))
    for chunk in chunks(len(level.words), _NGRAMS_PER_CHUNK):
        start, stop = longer.contexts.searchsorted(np.array([chunk.start, chunk.stop], np.int32))
        arcs = np.bincount(longer.contexts[start:stop] - chunk.start, minlength=len(chunk))
        has_state = (arcs > 0) | (level.backoffs[chunk.start : chunk.stop] != 0)
        stops = first_free + np.cumsum(has_state * (1 + arcs + arcs // 2))
        if (first_free := int(stops[-1])) > VACANT:
            raise PreorderError(
                "the language model has too many n-grams: prune it or lower its order"
            )
        bounds.append(stops.astype(np.int32))
        release(longer.contexts, level.backoffs)
    return bounds.mapped()


@hot
def _add_arcs(
    automaton: Automaton,
    level: Level,
    bounds: tuple[np.ndarray, np.ndarray],
    span: tuple[int, int],
    interpolate: bool,
) -> None:
    """Add n-grams once all shorter ones are in. As in Aho-Corasick, those give each its suffix.

    `bounds` are those of the contexts' states, and of their own unless they are the longest.
    """
    contexts, own = bounds
    for ngram in range(span[0], span[1]):
        state, word, score = (
            contexts[level.contexts[ngram]],
            level.words[ngram],
            level.scores[ngram],
        )
        slot, suffix = word, NO_CONTEXT
        if state != NO_CONTEXT:
            context = automaton.states[state]
            shorter_score, suffix = advance(automaton, context.suffix, word)
            backed_off = np.float64(context.backoff) + shorter_score
            if interpolate:
                score = np.log(score + np.exp(backed_off))
            elif np.isnan(score):
                score = backed_off
            slot = home_slot(word, context.slots)
            while automaton.arcs[state + 1 + slot].word != VACANT:
                slot = next_slot(slot, context.slots)
        arc = automaton.arcs[state + 1 + slot]
        arc.word, arc.score, arc.state = word, score, suffix
        if len(own) and own[ngram + 1] > own[ngram]:
            arc.state = own[ngram]
            _add_state(automaton, own[ngram], own[ngram + 1], level.backoffs[ngram], suffix)


@inline
def _add_state(automaton: Automaton, state: int, stop: int, backoff: float, suffix: int) -> None:
    header = automaton.states[state]
    header.slots, header.backoff, header.suffix = stop - state - 1, backoff, suffix
    for cell in range(state + 1, stop):
        automaton.arcs[cell].word = VACANT
