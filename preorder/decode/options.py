"""Scoring the candidate translations of source phrases, and keeping the best of each phrase."""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline, kernel, subroutine
from preorder.core.hashing import mix
from preorder.core.links import SOURCE, TARGET
from preorder.core.ragged import Ragged
from preorder.core.ranking import best_first
from preorder.decode.ngrams import score_alone
from preorder.decode.records import (
    NONE,
    OPTION,
    ORIENTATION_SCORES,
    ORIENTATIONS,
    TOKEN,
    WORD,
    Options,
    Parameters,
    Record,
)


class Unscored(NamedTuple):
    """Candidates with all their values and tokens, a row for each."""

    offsets: np.ndarray  # the first row of each source phrase, and the stop of the last
    words: Ragged
    links: Ragged
    values: np.ndarray
    orientations: np.ndarray
    tokens: Ragged  # the rows of the first n-gram model, then those of the next


def new_options(parameters: Parameters, rows: int, slots: int) -> Options:
    return Options(
        np.empty(rows, OPTION),
        np.empty((rows, len(parameters.option_columns)), np.float32),
        np.empty((rows, ORIENTATION_SCORES), np.float32),
        np.empty(slots, WORD),
        np.empty((parameters.option_ngrams, slots), TOKEN),
    )


@kernel
def score_options(parameters: Parameters, unscored: Unscored) -> Options:
    records = np.empty(len(unscored.values), OPTION)
    slots = _allot_slots(parameters, unscored, records)
    words, tokens = np.empty(slots, WORD), np.empty((parameters.option_ngrams, slots), TOKEN)
    options = Options(records, unscored.values, unscored.orientations, words, tokens)
    _score_all(parameters, unscored, options)
    return options


@subroutine
def _allot_slots(parameters: Parameters, unscored: Unscored, records: np.ndarray) -> int:
    words, tokens, slots = unscored.words.offsets, unscored.tokens.offsets, 0
    for row in range(len(records)):
        option = records[row]
        option.first_slot, option.length = slots, words[row + 1] - words[row]
        size = option.length
        for number in range(parameters.option_ngrams):
            its_row = number * len(records) + row
            size = max(size, tokens[its_row + 1] - tokens[its_row] + 1)
        option.slots, slots = size, slots + size
    return slots


@subroutine
def _score_all(parameters: Parameters, unscored: Unscored, options: Options) -> None:
    for row in range(len(options.records)):
        option = options.records[row]
        _write_words(unscored, row, options)
        _write_tokens(unscored, row, options)
        _weigh(parameters, options, row)
        _estimate(parameters, options, option)


@inline
def _write_words(unscored: Unscored, row: int, options: Options) -> None:
    words, links, option = unscored.words, unscored.links, options.records[row]
    for i in range(option.length):
        word = options.words[option.first_slot + i]
        word.id, word.source = words.values[words.offsets[row] + i], NONE
    for link in range(links.offsets[row + 1] - 1, links.offsets[row] - 1, -1):  # the first stays
        word = options.words[option.first_slot + links.values[link, TARGET]]
        word.source = links.values[link, SOURCE]


@inline
def _write_tokens(unscored: Unscored, row: int, options: Options) -> None:
    tokens = unscored.tokens
    for number in range(len(options.tokens)):
        its_row, slot = number * len(options.records) + row, options.records[row].first_slot
        for place in range(tokens.offsets[its_row], tokens.offsets[its_row + 1]):
            options.tokens[number, slot].id = tokens.values[place]
            slot += 1
        options.tokens[number, slot].id = NONE


@inline
def _weigh(parameters: Parameters, options: Options, row: int) -> None:
    weights, option, score = parameters.weights, options.records[row], 0.0
    for k in range(len(parameters.option_columns)):
        score += weights[parameters.option_columns[k]] * options.values[row, k]
    option.score, option.best_backward, option.best_forward, key = score, -np.inf, -np.inf, 0
    for k in range(ORIENTATIONS):
        column = parameters.orientation_column + k
        option.backward[k] = weights[column] * options.orientations[row, k]
        option.forward[k] = (
            weights[column + ORIENTATIONS] * options.orientations[row, ORIENTATIONS + k]
        )
        option.best_backward = max(option.best_backward, option.backward[k])
        option.best_forward = max(option.best_forward, option.forward[k])
        key = mix(key, int(option.forward[k] * 1e7))
    option.forward_key = key


@inline
def _estimate(parameters: Parameters, options: Options, option: Record) -> None:
    option.estimate = option.score + option.best_backward + option.best_forward
    option.further_estimate = 0
    for number in range(parameters.option_ngrams):
        score = parameters.ngrams[number].weight * score_alone(parameters, options, number, option)
        option.estimate += score
        if number > 0:
            option.further_estimate += score
    first = options.tokens[0, option.first_slot]
    following = options.tokens[0, option.first_slot + (first.id != NONE)]
    option.first_token = first.id
    option.first_score = parameters.ngrams[0].weight * (first.rest - following.rest)


@hot
def keep_best(
    scored: Options, ranges: np.ndarray, best: np.ndarray, kept: Options, used: np.ndarray
) -> None:
    """Append each phrase's best options to `kept`, as many as `best` has room for, best first.

    `ranges` bound each phrase's rows in `scored`, and `used` counts the rows and slots of `kept`.
    With rising ranges that are in order already, the two may be the same options.
    """
    for phrase in range(len(ranges)):
        first, stop = ranges[phrase, 0], ranges[phrase, 1]
        for rank in range(best_first(scored.records["estimate"][first:stop], best)):
            used[1] += _copy(scored, first + best[rank], kept, used[0], used[1])
            used[0] += 1


@inline
def _copy(scored: Options, row: int, kept: Options, new_row: int, new_slot: int) -> int:
    """Returns how many slots the option takes."""
    first, slots = scored.records[row].first_slot, scored.records[row].slots
    kept.records[new_row] = scored.records[row]
    kept.records[new_row].first_slot = new_slot
    for k in range(scored.values.shape[1]):
        kept.values[new_row, k] = scored.values[row, k]
    for k in range(ORIENTATION_SCORES):
        kept.orientations[new_row, k] = scored.orientations[row, k]
    for i in range(slots):
        kept.words[new_slot + i] = scored.words[first + i]
        for number in range(len(scored.tokens)):
            kept.tokens[number, new_slot + i] = scored.tokens[number, first + i]
    return slots
