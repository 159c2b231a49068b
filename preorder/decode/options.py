"""Scoring and ranking the translations of a source phrase."""

import numpy as np

from preorder.core.compiled import hot, inline, kernel
from preorder.decode.features import (
    BACKWARD,
    COPIED,
    COPY_PENALTY,
    FORWARD,
    LANGUAGE_MODEL,
    PHRASE_PENALTY,
    TRANSLATION,
    WORD_PENALTY,
)
from preorder.decode.hashing import mix
from preorder.decode.records import NONE, OPTION, WORD, Model, Options, Record, record
from preorder.lm.lookup import NO_CONTEXT, Automaton, advance
from preorder.phrases.lookup import (
    option_range,
    orientation_score,
    target_length,
    target_word,
    translation_score,
)

_LISTING = record(phrase="i4", first="i4", stop="i4")
_DIRECTORY_SIZE = 1 << 15


@kernel
def new_options(capacity: int, max_target_length: int) -> Options:
    options = Options(
        np.empty(capacity, OPTION),
        np.empty((capacity, max_target_length), WORD),
        np.empty(_DIRECTORY_SIZE, _LISTING),
        np.empty(1, np.int64),
    )
    forget(options)
    return options


@hot
def forget(options: Options) -> None:
    options.used[0] = 0
    for listing in options.directory:
        listing.phrase = NONE


@hot
def attach_options(model: Model, options: Options, span: Record) -> None:
    """Give a span the best translations of its phrase. Needs room for two more than it keeps."""
    listing = options.directory[span.phrase % _DIRECTORY_SIZE]
    if listing.phrase != span.phrase:
        listing.phrase, listing.first = span.phrase, options.used[0]
        listing.stop = options.used[0] = _rank(model, options, span.phrase, listing.first)
    span.first_option, span.stop_option = listing.first, listing.stop


@hot
def attach_copy(model: Model, options: Options, span: Record, lm_id: int) -> None:
    """Give a span the one option of copying its word."""
    span.first_option = options.used[0]
    span.stop_option = options.used[0] = span.first_option + 1
    option = options.records[span.first_option]
    option.entry, option.length = NONE, 1
    option.score = model.weights[COPIED] * COPY_PENALTY
    options.words[span.first_option, 0].id = lm_id
    for orientation in range(4):
        option.backward[orientation] = option.forward[orientation] = 0
    _estimate(model, options, span.first_option)


@inline
def score_in_context(lm: Automaton, options: Options, index: int, state: int) -> tuple[float, int]:
    """The language model's log probability of an option after `state`, and the state after it."""
    option = options.records[index]
    log_probability = 0.0
    for i in range(option.length):
        word = options.words[index, i]
        step, state = advance(lm, state, word.id)
        log_probability += step
        if state == word.state:
            return log_probability + word.rest, option.final_state
    return log_probability, state


@inline
def _rank(model: Model, options: Options, phrase: int, first: int) -> int:
    """Insertion-sort the phrase's best options into place from `first`; return where they stop."""
    records, stop = options.records, first
    first_entry, stop_entry = option_range(model.table, phrase)
    for entry in range(first_entry, stop_entry):
        _describe(model, options, stop, entry)
        place = stop
        while place > first and records[place - 1].estimate < records[stop].estimate:
            place -= 1
        if place < stop:
            for index in range(stop, place - 1, -1):
                _move(options, index, index + 1)
            _move(options, stop + 1, place)
        stop = min(stop + 1, first + model.table_limit)
    return stop


@inline
def _move(options: Options, origin: int, destination: int) -> None:
    options.records[destination] = options.records[origin]
    for i in range(options.records[origin].length):
        options.words[destination, i] = options.words[origin, i]


@inline
def _describe(model: Model, options: Options, index: int, entry: int) -> None:
    table, weights, option = model.table, model.weights, options.records[index]
    option.entry, option.length, option.score = entry, target_length(table, entry), 0
    for i in range(option.length):
        options.words[index, i].id = model.lm_ids[target_word(table, entry, i)]
    for k in range(4):
        option.score += weights[TRANSLATION + k] * translation_score(table, entry, k)
        option.backward[k] = weights[BACKWARD + k] * orientation_score(table, entry, k)
        option.forward[k] = weights[FORWARD + k] * orientation_score(table, entry, 4 + k)
    _estimate(model, options, index)


@hot
def _estimate(model: Model, options: Options, index: int) -> None:
    """Add the penalties, and work out all that follows from the option's words and scores."""
    weights, option = model.weights, options.records[index]
    option.score += weights[PHRASE_PENALTY] - weights[WORD_PENALTY] * option.length

    state, alone = NO_CONTEXT, 0.0
    for i in range(option.length):
        word = options.words[index, i]
        step, state = advance(model.lm, state, word.id)
        alone += step
        word.state, word.rest = state, alone
    for i in range(option.length):
        options.words[index, i].rest = alone - options.words[index, i].rest
    option.final_state = state

    option.best_backward, option.best_forward, key = option.backward[0], option.forward[0], 0
    for k in range(4):
        option.best_backward = max(option.best_backward, option.backward[k])
        option.best_forward = max(option.best_forward, option.forward[k])
        key = mix(key, int(option.forward[k] * 1e7))
    option.forward_key = key
    orientations = option.best_backward + option.best_forward
    option.estimate = option.score + weights[LANGUAGE_MODEL] * alone + orientations
