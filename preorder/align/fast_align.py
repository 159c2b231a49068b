"""fast_align's model (Dyer, Chahuneau and Smith 2013), as `fast_align -d -o -v` trains it.

Without its diagonal prior it is IBM Model 1.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from tqdm import trange

from preorder.align.cooccurrence import Block, index_by_word
from preorder.align.diagonal import INITIAL_TENSION, Prior, fit_tension, prior_for
from preorder.align.directions import UNALIGNED, Directions
from preorder.align.settings import MAX_TOKENS, AlignerSettings
from preorder.core.compiled import hot, inline
from preorder.core.parallel import map_in_order
from preorder.core.ragged import Ragged
from preorder.core.text import Text

NULL_PROBABILITY = 0.08
CONCENTRATION = 0.01  # of the Dirichlet prior on each given word's translations

_ENTRY = np.dtype([("probability", np.float64), ("count", np.float64)], align=True)


class _Model(NamedTuple):
    given_words: np.ndarray
    scales: np.ndarray  # for each given word, what turns its counts into probabilities
    prior: Prior
    variational: bool


class _Scratch(NamedTuple):
    column: np.ndarray  # an _ENTRY for each given word, valid for the emitted word in hand
    totals: np.ndarray  # each given word's new counts in this block, with the Dirichlet prior's
    scores: np.ndarray  # for each given position


class Direction:
    """The model of one side given the other, and its training by expectation maximization."""

    def __init__(
        self, given: Text, emitted: Text, *, diagonal: bool, variational: bool, threads: int
    ) -> None:
        self.blocks = index_by_word(given, emitted, threads)
        self._given, self._emitted, self._threads = given.sentences, emitted.sentences, threads
        self._tension = INITIAL_TENSION if diagonal else 0.0
        words, scales = given.sentences.values.view(np.uint32), np.ones(len(given.vocabulary) + 1)
        self._model = _Model(words, scales, prior_for(self._tension), variational)

    def train(self, iterations: int) -> None:
        for iteration in trange(iterations, desc="aligning", mininterval=5):
            totals, distance = np.zeros_like(self._model.scales), 0.0
            for part in map_in_order(self._recount, self.blocks, self._threads):
                totals += part[0]
                distance += part[1]
            if self._tension and iteration > 0:
                distance /= len(self._emitted.values)
                self._tension = fit_tension(
                    self._tension, distance, self._given, self._emitted, self._threads
                )
            _to_scales(totals, self._model.variational)
            self._model = self._model._replace(scales=totals, prior=prior_for(self._tension))

    def best_positions(self) -> Ragged:
        best = np.empty(len(self._emitted.values), np.int16)
        list(map_in_order(partial(self._choose, best), self.blocks, self._threads))
        return self._emitted.with_values(best)

    def _recount(self, block: Block) -> tuple[np.ndarray, float]:
        scratch = self._scratch()
        return scratch.totals, _recount(self._model, block, scratch)

    def _choose(self, best: np.ndarray, block: Block) -> None:
        _choose(self._model, block, self._scratch(), best)

    def _scratch(self) -> _Scratch:
        words = len(self._model.scales)
        return _Scratch(np.empty(words, _ENTRY), np.zeros(words), np.empty(MAX_TOKENS))


def align(source: Text, target: Text, settings: AlignerSettings, threads: int) -> Directions:
    def one_way(given: Text, emitted: Text) -> Ragged:
        direction = Direction(
            given, emitted, diagonal=settings.diagonal, variational=True, threads=threads
        )
        direction.train(settings.iterations - 1)
        return direction.best_positions()

    return Directions(one_way(source, target), one_way(target, source))


@hot
def _recount(model: _Model, block: Block, scratch: _Scratch) -> float:
    """Replace a block's counts with those that they predict; return the links' summed distance."""
    occurrences, partners, column = block.occurrences, block.partners, scratch.column
    distance = 0.0
    for word in range(len(partners.offsets) - 1):
        _load_column(model, block, word, column)
        for index in range(occurrences.offsets[word], occurrences.offsets[word + 1]):
            distance += _count_links(model, occurrences.values[index], scratch)
        for index in range(partners.offsets[word], partners.offsets[word + 1]):
            partner = partners.values[index]
            block.counts[index] = column[partner].count
            scratch.totals[partner] += column[partner].count + CONCENTRATION * model.variational
    return distance


@hot
def _choose(model: _Model, block: Block, scratch: _Scratch, best: np.ndarray) -> None:
    occurrences = block.occurrences
    for word in range(len(occurrences.offsets) - 1):
        _load_column(model, block, word, scratch.column)
        for index in range(occurrences.offsets[word], occurrences.offsets[word + 1]):
            occurrence = occurrences.values[index]
            highest, choice = _score_positions(model, occurrence, scratch)[0], UNALIGNED
            for position in range(occurrence.given_length):
                if scratch.scores[position] > highest:
                    highest, choice = scratch.scores[position], position
            best[occurrence.token] = choice


@inline
def _load_column(model: _Model, block: Block, word: int, column: np.ndarray) -> None:
    for index in range(block.partners.offsets[word], block.partners.offsets[word + 1]):
        partner, count = block.partners.values[index], np.float64(block.counts[index])
        weight = _exp_digamma(count + CONCENTRATION) if model.variational else count
        column[partner].probability = weight * model.scales[partner]
        column[partner].count = 0.0


@inline
def _score_positions(
    model: _Model, occurrence: np.record, scratch: _Scratch
) -> tuple[float, float]:
    """Score each link of one emitted token; return the null word's score and the sum of all."""
    prior, length = model.prior, occurrence.given_length
    rising = prior.rising[occurrence.length, occurrence.position]
    falling = prior.falling[occurrence.length, occurrence.position]
    weights = total = 0.0
    for position in range(length):
        weight = min(
            rising * prior.falling[length, position], falling * prior.rising[length, position]
        )
        partner = model.given_words[occurrence.given_start + position]
        score = weight * scratch.column[partner].probability
        scratch.scores[position] = score
        weights += weight
        total += score
    null = scratch.column[-1].probability
    if prior.diagonal and length > 0:
        null *= weights * NULL_PROBABILITY / (1 - NULL_PROBABILITY)
    return null, total + null


@inline
def _count_links(model: _Model, occurrence: np.record, scratch: _Scratch) -> float:
    """Share one count among a token's links, and return their expected distance."""
    null, total = _score_positions(model, occurrence, scratch)
    length, scale, distance = occurrence.given_length, 1 / total, 0.0
    scratch.column[-1].count += null * scale
    place = occurrence.position / occurrence.length  # fast_align counts from 0 only here
    for position in range(length):
        posterior = scratch.scores[position] * scale
        scratch.column[model.given_words[occurrence.given_start + position]].count += posterior
        distance += posterior * abs(model.prior.places[length, position] - place)
    return distance


@hot
def _to_scales(totals: np.ndarray, variational: bool) -> None:
    for word, total in enumerate(totals):
        if total > 0:
            totals[word] = 1 / (_exp_digamma(total) if variational else total)


@inline
def _exp_digamma(x: float) -> float:
    """Variational Bayes's discounted count, to six digits: four recurrence steps, then a series."""
    outer, inner = x * (x + 3), (x + 1) * (x + 2)
    reciprocals = (2 * x + 3) * (outer + inner) / (outer * inner)
    inverse = 1 / (x + 3.5)
    return math.exp(-reciprocals) * (x + 3.5 + inverse * (1 / 24 - 37 / 5760 * inverse * inverse))
