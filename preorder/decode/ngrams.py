"""Scoring options and spans with the n-gram models, which go by their number in `Parameters`.

Kernels reach an automaton by its address. A tuple of automata would put their number in the type,
and the decoder would be compiled again for each number.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from preorder.core.compiled import inline
from preorder.decode.records import NONE, Matched, Options, Parameters, Record
from preorder.lm.lookup import ARC, NO_CONTEXT, STATE, Automaton, advance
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
def _advance(model: Record, state: Any, token: Any) -> tuple[float, int]:
    states = _cells(model.address, model.cells, STATE)
    arcs = _cells(model.address, model.cells, ARC)
    automaton = Automaton(states, arcs, model.start, END_WORD, UNKNOWN_WORD)
    state, token = np.int64(state), np.int64(token)  # so that one compiled `advance` serves all
    return advance(automaton, state, token)


@inline
def score_alone(parameters: Parameters, options: Options, number: int, option: Record) -> float:
    """The log probability of an option's tokens with no context. Completes their records."""
    tokens, state, alone, stop = options.tokens, NO_CONTEXT, 0.0, option.first_slot
    while tokens[number, stop].id != NONE:
        token = tokens[number, stop]
        step, state = _advance(parameters.ngrams[number], state, token.id)
        alone += step
        token.state, token.rest, stop = state, alone, stop + 1
    for slot in range(option.first_slot, stop):
        token = tokens[number, slot]
        token.rest, token.final_state = alone - token.rest, state
    return alone


@inline
def score_option(
    parameters: Parameters, options: Options, number: int, option: Record, state: int, last: bool
) -> tuple[float, int]:
    """The log probability of an option's tokens after `state`, and the state after them."""
    model, log_probability, slot = parameters.ngrams[number], 0.0, option.first_slot
    while options.tokens[number, slot].id != NONE:
        token = options.tokens[number, slot]
        step, state = _advance(model, state, token.id)
        log_probability += step
        if state == token.state:  # the context no longer matters, so the rest is known
            log_probability, state = log_probability + token.rest, token.final_state
            break
        slot += 1
    return _ended(model, log_probability, state, last), state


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
