"""Scoring word pairs from the contextual encoder's outputs.

Two words swap if the bracket that parts them is inverted. So each gap between words has a strength
and a vote, and a pair's log odds of swapping are the mean vote of the gaps between its words,
weighted by their strength. Several heads do this, and the two words say how far to trust each. The
product of the words' own vectors is added.
"""

from typing import Any, NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.ragged import Ragged
from preorder.networks.layers import split_units

HEADS, PAIR_SIZE = 4, 32
LOG_STRENGTH_LIMIT, STRENGTH_SLOPE = 10.0, 0.3
NO_NOISE = np.zeros((1, 1), np.float32)


class Roles(NamedTuple):
    """The encoder's outputs for each word: arrays, or tensors in training."""

    left: Any  # its vector as a pair's first word
    right: Any
    left_trust: Any  # in each head, as a pair's first word
    right_trust: Any
    gap_before: Any  # its share in that gap's strengths, and then in its votes
    gap_after: Any
    linked: Any  # the log odds that it has a link

    @staticmethod
    def split(outputs: Any) -> Roles:
        return Roles(*split_units(outputs, ROLE_SIZES))


ROLE_SIZES = (PAIR_SIZE, PAIR_SIZE, HEADS, HEADS, 2 * HEADS, 2 * HEADS, 1)


class _Words(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    left_trust: np.ndarray
    right_trust: np.ndarray
    strengths: np.ndarray  # of the gap before each word, by head
    votes: np.ndarray  # by head and draw
    linked: np.ndarray  # probabilities


class PairScores(NamedTuple):
    """For each sentence, flat n-by-n matrices that are 0 except for words i < j.

    Each draw of noise has a column, so that the processor works on several at once.
    """

    log_odds: Ragged  # that the two words' links cross, if both have links
    both_linked: np.ndarray  # the chance that they do

    def expected_gains(self, cost: float) -> Ragged:
        """In crossings, less this cost of inverting any two words."""
        gains = self.log_odds.values / 2
        np.tanh(gains, out=gains)
        gains *= self.both_linked[:, None]
        if cost:
            gains -= np.float32(cost)
        return self.log_odds.with_values(gains)


def score_pairs(roles: Roles, sentences: Ragged, noise: np.ndarray = NO_NOISE) -> PairScores:
    """`noise` has a row for the gap before each word, whose numbers are added to its votes."""
    gaps = roles.gap_before + np.roll(roles.gap_after, 1, axis=0)
    strengths = np.exp(LOG_STRENGTH_LIMIT * np.tanh(STRENGTH_SLOPE * gaps[:, :HEADS]))
    linked = (np.tanh(roles.linked[:, 0] / 2) + 1) / 2
    votes = gaps[:, HEADS:, None] + noise[:, None, :] / HEADS
    words = _Words(*map(np.ascontiguousarray, (*roles[:4], strengths, votes, linked)))
    sizes, draws = sentences.lengths**2, noise.shape[1]
    log_odds = Ragged.from_lengths(np.zeros((sizes.sum(), draws), np.float32), sizes)
    scores = PairScores(log_odds, np.zeros(len(log_odds.values), np.float32))
    sums = np.empty((HEADS, draws), np.float32), np.empty(HEADS, np.float32)
    _score(words, sentences.offsets, *sums, scores)
    return scores


@hot
def _score(
    words: _Words, offsets: np.ndarray, votes: np.ndarray, strengths: np.ndarray, scores: PairScores
) -> None:
    for row in range(len(offsets) - 1):
        start, stop = offsets[row], offsets[row + 1]
        for left in range(start, stop):
            for head in range(HEADS):
                strengths[head] = 0
                for draw in range(votes.shape[1]):
                    votes[head, draw] = 0
            for right in range(left + 1, stop):
                pair = (
                    scores.log_odds.offsets[row] + (left - start) * (stop - start) + right - start
                )
                _add_gap(words, left, right, votes, strengths, scores.log_odds.values[pair])
                scores.both_linked[pair] = words.linked[left] * words.linked[right]


@inline
def _add_gap(
    words: _Words,
    left: int,
    right: int,
    votes: np.ndarray,
    strengths: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Count the gap before `right` in the sums of those since `left`, and score the two words."""
    product = np.float32(0)
    for unit in range(PAIR_SIZE):
        product += words.left[left, unit] * words.right[right, unit]
    for draw in range(len(totals)):
        totals[draw] = product
    for head in range(HEADS):
        strength, sums, new = words.strengths[right, head], votes[head], words.votes[right, head]
        strengths[head] += strength
        trust = words.left_trust[left, head] + words.right_trust[right, head]
        share = (np.float32(1) + trust) / strengths[head]
        for draw in range(len(totals)):
            sums[draw] += strength * new[draw]
            totals[draw] += share * sums[draw]
