"""Scoring options and spans with the n-gram models, which go by their number in `Parameters`.

Kernels reach an automaton by its address. A tuple of automata would put their number in the type,
and the decoder would be compiled again for each number.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from preorder.core.compiled import inline
from preorder.core.integers import wide
from preorder.decode.records import NONE, Matched, Options, Parameters, Record
from preorder.lm.lookup import (
    ARC,
    BACKED_OFF,
    NO_CONTEXT,
    STATE,
    Automaton,
    advance,
    back_off,
    find_arc,
)
from preorder.lm.model import END_WORD, UNKNOWN_WORD, LanguageModel


def ngram_record(lm: LanguageModel, weight: float, column: int) -> tuple[Any, ...]:
    """An `NGRAM_MODEL`, which is valid only as long as `lm` lives."""
    assert lm.cells.flags.c_contiguous
    return lm.cells.ctypes.data, len(lm.cells), lm.automaton.start, weight, column


@intrinsic
def _cells(_typing: Any, address: Any, count: Any, dtype: Any) -> Any:
    """The array at an address. Numba's own `carray` needs reference counting."""
    array_type = types.Array(dtype.dtype, 1, "C", readonly=True)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array = context.make_array(array_type)(context, builder)
        size = context.get_constant(types.intp, dtype.dtype.size)
        data = builder.inttoptr(arguments[0], array.data.type)
        layout = {"shape": [arguments[1]], "strides": [size], "itemsize": size}
        context.populate_array(array, data=data, meminfo=None, **layout)
        return array._getvalue()

    return array_type(address, count, dtype), generate


@inline
def _automaton(model: Record) -> Automaton:
    states = _cells(model.address, model.cells, STATE)
    arcs = _cells(model.address, model.cells, ARC)
    return Automaton(states, arcs, model.start, END_WORD, UNKNOWN_WORD)


@inline
def _advance(model: Record, state: Any, token: Any) -> tuple[float, int]:
    return advance(_automaton(model), wide(state), wide(token))


@inline
def score_alone(parameters: Parameters, options: Options, number: int, option: Record) -> float:
    """The log probability of an option's tokens with no context. Completes their records."""
    tokens, state, alone, stop = options.tokens, wide(NO_CONTEXT), 0.0, wide(option.first_slot)
    while tokens[number, stop].id != NONE:
        token = tokens[number, stop]
        token.state, token.rest = state, alone
        step, state = _advance(parameters.ngrams[number], state, token.id)
        alone, stop = alone + step, stop + 1
    for slot in range(option.first_slot, stop + 1):
        token = tokens[number, slot]
        token.rest, token.final_state = alone - token.rest if slot < stop else 0.0, state
    return alone


@inline
def score_option(
    parameters: Parameters, options: Options, number: int, option: Record, state: int, last: bool
) -> tuple[float, int]:
    """The log probability of an option's tokens after `state`, and the state after them."""
    model, tokens = parameters.ngrams[np.uint64(number)], options.tokens[np.uint64(number)]
    log_probability, slot, state = 0.0, wide(option.first_slot), wide(state)
    while tokens[np.uint64(slot)].id != NONE:
        token = tokens[np.uint64(slot)]
        step, state = back_off(_automaton(model), state, wide(token.id), wide(token.state))
        log_probability, slot = log_probability + step, slot + 1
        if state == BACKED_OFF:  # the context no longer matters, so the rest is known
            log_probability, state = log_probability + token.rest, wide(token.final_state)
            break
    return _ended(model, log_probability, state, last), state


@inline
def shortest_context(model: Record, state: int) -> tuple[int, float]:
    """The last state that backing off reaches before `NO_CONTEXT`, and the score of going there."""
    states, shortest, state, backoff = _automaton(model).states, wide(NO_CONTEXT), wide(state), 0.0
    while state != NO_CONTEXT:
        context = states[np.uint64(state)]
        shortest, state, backoff = state, wide(context.suffix), backoff + context.backoff
    return shortest, model.weight * backoff


@inline
def likely_gain(model: Record, hypothesis: Record, option: Record, margin: float) -> float:
    """What the hypothesis's words may add to the option's estimate, from a single lookup.

    Most pairs of words were never seen, and then this is exact. Otherwise a longer context is
    assumed to add `margin` at most.
    """
    if hypothesis.last_word == NO_CONTEXT or option.first_token == NONE:
        return 0.0
    automaton = _automaton(model)
    cell = find_arc(automaton, wide(hypothesis.last_word), wide(option.first_token))
    seen = model.weight * automaton.arcs[np.uint64(cell)].score - option.first_score + margin
    return seen if cell else hypothesis.backoff


@inline
def score_span(
    parameters: Parameters, matched: Matched, number: int, span: Record, state: int, last: bool
) -> tuple[float, int]:
    """The log probability of the tokens on a span's arcs after `state`, and the state after."""
    model, log_probability = parameters.ngrams[number], 0.0
    for place in range(span.first_step, span.first_step + span.length):
        token = matched.arc_tokens[number - parameters.option_ngrams, matched.paths.values[place]]
        step, state = _advance(model, state, token)
        log_probability += step
    return _ended(model, log_probability, state, last), state


@inline
def _ended(model: Record, log_probability: float, state: int, last: bool) -> float:
    return log_probability + _advance(model, state, END_WORD)[0] if last else log_probability
