"""One model from several texts: a weighted mean of their models, fitted to a dev set.

The mean is stored as a single back-off model, as SRILM does (Stolcke 2002), so that decoding does
not slow down with more texts. It is exact for each n-gram that any of the models holds.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from preorder.core.blocks import release, row_blocks
from preorder.core.compiled import hot
from preorder.core.parallel import chunks
from preorder.core.ragged import Ragged
from preorder.core.scratch import RecordFile, scratch_array
from preorder.core.text import Text
from preorder.lm.estimate import Estimator
from preorder.lm.lookup import Automaton, advance
from preorder.lm.model import END_WORD, UNKNOWN_WORD, LanguageModel
from preorder.lm.trie import Level, arcs_of, to_model

_FITTING_ROUNDS = 100
_CONTEXTS_AT_ONCE = 1 << 16
_LEAST_LEFT = 1e-6  # of a context's probability, after its n-grams; less is rounding error


def estimate_mixture(
    estimator: Estimator, texts: Sequence[Text], dev: Text | None
) -> LanguageModel:
    """Without a dev set, the texts are taken together. One with no words has no weight."""
    used = [number for number, text in enumerate(texts) if len(text.sentences.values)]
    if dev is None or len(used) == 1:
        return estimator.model(texts)
    models = [estimator.model([texts[number]]) for number in used]
    weights = np.zeros(len(texts))
    weights[used] = fit_weights(models, dev)
    for number, (text, weight) in enumerate(zip(texts, weights, strict=True), 1):
        size = len(text.sentences.values)
        logging.getLogger(__name__).info(f"text {number}, of {size:,} words: weight {weight:.4f}")
    merged = merge(models, weights[used], estimator.threads, estimator.scratch)
    return replace(merged, weights=tuple(weights.tolist()))


def fit_weights(models: Sequence[LanguageModel], dev: Text) -> np.ndarray:
    """By expectation maximization. Each model is credited with one more word, so none is lost."""
    ids = models[0].encode(dev.vocabulary.words)[dev.sentences.values]
    words = np.insert(ids, dev.sentences.offsets[1:], END_WORD)
    scores = np.empty((len(models), len(words)))
    for model, own in zip(models, scores, strict=True):
        _score_text(model.automaton, words, own)
    probabilities = np.exp(scores[:, words != UNKNOWN_WORD])
    weights = np.full(len(models), 1 / len(models))
    for _ in range(_FITTING_ROUNDS):
        joint = weights[:, None] * probabilities
        credit = 1 + (joint / joint.sum(axis=0)).sum(axis=1)
        weights = credit / credit.sum()
    return weights


def merge(
    models: Sequence[LanguageModel],
    weights: np.ndarray,
    threads: int = 1,
    scratch: Path | None = None,
) -> LanguageModel:
    """The models must come from one `Estimator`."""
    vocabulary = models[0].vocabulary
    words = np.arange(len(vocabulary), dtype=np.int32)
    mean = _Mean(models, weights)
    probabilities, states = mean.advance(np.zeros((len(words), len(models)), np.int32), words)
    levels = [Level.of_words(np.log(probabilities).astype(np.float32))]
    for _ in range(1, models[0].order):
        level, states = mean.extend(levels[-1], states, scratch)
        levels.append(level)
    return to_model(vocabulary, levels, threads, scratch)


class _Mean:
    """Walks the models in step. An n-gram has a row of `states`: each model's after its words."""

    def __init__(self, models: Sequence[LanguageModel], weights: np.ndarray) -> None:
        self._models, self._weights = models, weights
        # States lie in order of length, so one past these stands for all of the n-gram in hand.
        self._last_shorter = np.zeros(len(models), np.int32)

    def advance(self, states: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean probability of each word after its row of states, and the states after it."""
        after, probabilities = states.T.copy(), np.zeros(len(words))
        for model, weight, own in zip(self._models, self._weights, after, strict=True):
            _add_probabilities(model.automaton, weight, own, words, probabilities)
        return probabilities, after.T

    def extend(
        self, shorter: Level, states: np.ndarray, scratch: Path | None
    ) -> tuple[Level, np.ndarray]:
        """The next order's n-grams and their states. Also sets the shorter ones' back-offs."""
        files = [RecordFile(np.dtype(each), scratch) for each in ("i4", "i4", "f4", "i4")]
        last_state = self._last_shorter
        for first, block in self._blocks(states):
            last_state = np.maximum(last_state, block.max(axis=0))
            contexts, words = self._ngrams(block)
            probabilities, after = self.advance(block[contexts], words)
            backed_off, _ = self.advance(self._without_first_word(block)[contexts], words)
            left, left_below = (
                np.maximum(1 - np.bincount(contexts, each, len(block)), _LEAST_LEFT)
                for each in (probabilities, backed_off)
            )
            shorter.backoffs[first : first + len(block)] = np.log(left / left_below)
            columns = contexts + first, words, np.log(probabilities).astype("f4"), after.ravel()
            for file, column in zip(files, columns, strict=True):
                file.append(column)
            release(states, shorter.backoffs)
        release(*(model.cells for model in self._models))
        self._last_shorter = last_state
        contexts, words, scores, after = (file.mapped() for file in files)
        backoffs = scratch_array(len(words), np.float32, scratch)
        return Level(contexts, words, scores, backoffs), after.reshape(-1, len(self._models))

    def _blocks(self, states: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Runs of contexts with a bounded number of n-grams, each with its first one's index."""
        for chunk in chunks(len(states), _CONTEXTS_AT_ONCE):
            rows = states[chunk.start : chunk.stop]
            slots = np.zeros(len(rows), np.int64)
            for model, whole, own in self._whole(rows):
                slots[whole] += model.automaton.states["slots"][own]
            for block in row_blocks(Ragged.from_lengths(rows, slots).offsets):
                yield chunk.start + block.start, rows[block.start : block.stop]

    def _ngrams(self, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The contexts and last words of those that any model has, sorted."""
        keys = []
        for model, whole, own in self._whole(states):
            owners, arcs = arcs_of(model, own)
            keys.append(whole[owners] << 32 | arcs["word"])
        ranked = np.sort(np.concatenate(keys))
        distinct = ranked[np.diff(ranked, prepend=-1) > 0]
        return (distinct >> 32).astype(np.int32), distinct.astype(np.int32)

    def _without_first_word(self, states: np.ndarray) -> np.ndarray:
        shortened = states.copy()
        for column, (model, whole, own) in zip(shortened.T, self._whole(states), strict=True):
            column[whole] = model.automaton.states["suffix"][own]
        return shortened

    def _whole(self, states: np.ndarray) -> Iterator[tuple[LanguageModel, np.ndarray, np.ndarray]]:
        """For each model, the rows whose state stands for the whole context, and those states."""
        for model, column, last in zip(self._models, states.T, self._last_shorter, strict=True):
            whole = np.flatnonzero(column > last)
            yield model, whole, column[whole]


@hot
def _score_text(automaton: Automaton, words: np.ndarray, scores: np.ndarray) -> None:
    state = automaton.start
    for place, word in enumerate(words):
        scores[place], state = advance(automaton, state, word)
        if word == automaton.end_word:
            state = automaton.start


@hot
def _add_probabilities(
    automaton: Automaton,
    weight: float,
    states: np.ndarray,
    words: np.ndarray,
    probabilities: np.ndarray,
) -> None:
    """Moves each state on by its word."""
    for index, word in enumerate(words):
        score, states[index] = advance(automaton, states[index], word)
        probabilities[index] += weight * np.exp(np.float64(score))
