"""Scoring and ranking the translations of a source phrase."""

import numpy as np

from preorder.core.compiled import hot, inline, kernel
from preorder.core.hashing import mix
from preorder.core.key_table import find_slot
from preorder.core.links import SOURCE, TARGET
from preorder.decode.features import (
    BACKWARD,
    COPIED,
    COPY_PENALTY,
    FORWARD,
    NGRAMS,
    PHRASE_PENALTY,
    TARGET_TAGS,
    TRANSLATION,
    TUPLES,
    WORD_PENALTY,
    WORDS,
)
from preorder.decode.ngrams import score_alone
from preorder.decode.records import NONE, OPTION, TOKEN, Model, Options, Record, record
from preorder.phrases.lookup import (
    link_slice,
    option_range,
    orientation_score,
    target_slice,
    translation_score,
)
from preorder.phrases.tuples import tuple_key, tuple_stops

_LISTING = record(phrase="i4", first="i4", stop="i4")
_DIRECTORY_SIZE = 1 << 15


@kernel
def new_options(model: Model, capacity: int) -> Options:
    longest = max(model.max_source_length, model.max_target_length)
    options = Options(
        np.empty(capacity, OPTION),
        np.empty((TARGET_TAGS + 1, capacity, longest), TOKEN),
        np.empty(_DIRECTORY_SIZE, _LISTING),
        np.empty(1, np.int64),
        np.empty(model.max_source_length, np.int32),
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
    """Give a span the best translations of its words, which must be in `options.phrase`.

    Needs room for two more options than it keeps.
    """
    listing = options.directory[span.phrase % _DIRECTORY_SIZE]
    if listing.phrase != span.phrase:
        listing.phrase, listing.first = span.phrase, options.used[0]
        listing.stop = options.used[0] = _rank(model, options, span, listing.first)
    span.first_option, span.stop_option = listing.first, listing.stop


@hot
def attach_copy(model: Model, options: Options, span: Record, lm_id: int) -> None:
    """Give a span the one option of copying its word."""
    index = span.first_option = options.used[0]
    span.stop_option = options.used[0] = index + 1
    option = options.records[index]
    option.entry, option.score = NONE, model.weights[COPIED] * COPY_PENALTY
    option.lengths[WORDS] = option.lengths[TUPLES] = option.lengths[TARGET_TAGS] = 1
    options.tokens[WORDS, index, 0].id = lm_id
    options.tokens[TUPLES, index, 0].id = model.ngrams[TUPLES].unknown_word
    options.tokens[TARGET_TAGS, index, 0].id = model.tag_ids[-1]
    for orientation in range(4):
        option.backward[orientation] = option.forward[orientation] = 0
    _estimate(model, options, index)


@inline
def _rank(model: Model, options: Options, span: Record, first: int) -> int:
    """Insertion-sort the phrase's best options into place from `first`; return where they stop."""
    records, stop = options.records, first
    first_entry, stop_entry = option_range(model.table, span.phrase)
    for entry in range(first_entry, stop_entry):
        _describe(model, options, stop, entry, span.length)
        place = stop
        while place > first and records[place - 1].estimate < records[stop].estimate:
            place -= 1
        if place < stop:
            for index in range(stop, place - 1, -1):
                _move(model, options, index, index + 1)
            _move(model, options, stop + 1, place)
        stop = min(stop + 1, first + model.table_limit)
    return stop


@inline
def _move(model: Model, options: Options, origin: int, destination: int) -> None:
    options.records[destination] = options.records[origin]
    for kind in range(TARGET_TAGS + 1):
        if model.uses[kind]:
            for i in range(options.records[origin].lengths[kind]):
                options.tokens[kind, destination, i] = options.tokens[kind, origin, i]


@inline
def _describe(model: Model, options: Options, index: int, entry: int, source_length: int) -> None:
    table, weights, option = model.table, model.weights, options.records[index]
    words = table.target_words[target_slice(table, entry)]
    option.entry, option.score = entry, 0
    option.lengths[WORDS] = option.lengths[TARGET_TAGS] = len(words)
    for i, word in enumerate(words):
        options.tokens[WORDS, index, i].id = model.lm_ids[word]
        if model.uses[TARGET_TAGS]:
            options.tokens[TARGET_TAGS, index, i].id = model.tag_ids[word]
    if model.uses[TUPLES]:
        _list_tuples(model, options, index, options.phrase[:source_length], words)
    for k in range(4):
        option.score += weights[TRANSLATION + k] * translation_score(table, entry, k)
        option.backward[k] = weights[BACKWARD + k] * orientation_score(table, entry, k)
        option.forward[k] = weights[FORWARD + k] * orientation_score(table, entry, 4 + k)
    _estimate(model, options, index)


@inline
def _list_tuples(
    model: Model, options: Options, index: int, source: np.ndarray, target: np.ndarray
) -> None:
    option, (keys, ids) = options.records[index], model.tuple_ids
    links, starts, count = model.table.links[link_slice(model.table, option.entry)], (0, 0), 0
    while starts[SOURCE] < len(source):
        stops = tuple_stops(links, starts, (len(source), len(target)))
        key = tuple_key(
            source[starts[SOURCE] : stops[SOURCE]], target[starts[TARGET] : stops[TARGET]]
        )
        options.tokens[TUPLES, index, count].id = ids[find_slot(keys, key)]
        starts, count = stops, count + 1
    option.lengths[TUPLES] = count


@hot
def _estimate(model: Model, options: Options, index: int) -> None:
    """Add the penalties, and work out all that follows from the option's tokens and scores."""
    weights, option = model.weights, options.records[index]
    option.score += weights[PHRASE_PENALTY] - weights[WORD_PENALTY] * option.lengths[WORDS]

    option.best_backward, option.best_forward, key = option.backward[0], option.forward[0], 0
    for k in range(4):
        option.best_backward = max(option.best_backward, option.backward[k])
        option.best_forward = max(option.best_forward, option.forward[k])
        key = mix(key, int(option.forward[k] * 1e7))
    option.forward_key = key

    option.extras = 0
    for kind in range(TUPLES, TARGET_TAGS + 1):
        if model.uses[kind]:
            option.extras += weights[NGRAMS + kind] * score_alone(model, options, kind, index)
    option.estimate = option.score + option.best_backward + option.best_forward + option.extras
    option.estimate += weights[NGRAMS + WORDS] * score_alone(model, options, WORDS, index)
