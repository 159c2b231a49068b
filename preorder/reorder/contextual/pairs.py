"""Scoring word pairs from the contextual encoder's outputs.

Two words swap if the bracket that parts them is inverted. So each gap between words has a strength
and a vote, and a pair's log odds of swapping are the mean vote of the gaps between its words,
weighted by their strength. Several heads do this, and the two words say how far to trust each. The
product of the words' own vectors is added.
"""

from typing import Any, NamedTuple

import numpy as np

from preorder.core.compiled import hot
from preorder.core.ragged import Ragged

HEADS, PAIR_SIZE = 4, 32
LOG_STRENGTH_LIMIT, STRENGTH_SLOPE = 10.0, 0.3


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
    def split(outputs: Any) -> "Roles":
        stops = np.cumsum(ROLE_SIZES).tolist()
        return Roles(*(outputs[..., a:b] for a, b in zip([0, *stops], stops, strict=False)))


ROLE_SIZES = (PAIR_SIZE, PAIR_SIZE, HEADS, HEADS, 2 * HEADS, 2 * HEADS, 1)


class _Words(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    left_trust: np.ndarray
    right_trust: np.ndarray
    strengths: np.ndarray  # of the gap before each word, by head
    votes: np.ndarray
    linked: np.ndarray  # probabilities


class PairScores(NamedTuple):
    """For each sentence, flat n-by-n matrices that are 0 except for words i < j."""

    log_odds: Ragged  # that the two words' links cross, if both have links
    both_linked: np.ndarray  # the chance that they do

    def expected_gains(self) -> Ragged:
        return self.log_odds.with_values(self.both_linked * np.tanh(self.log_odds.values / 2))


def score_pairs(roles: Roles, sentences: Ragged, noise: np.ndarray | None = None) -> PairScores:
    """`noise` has a number for the gap before each word, which is added to its votes."""
    gaps = roles.gap_before + np.roll(roles.gap_after, 1, axis=0)
    strengths = np.exp(LOG_STRENGTH_LIMIT * np.tanh(STRENGTH_SLOPE * gaps[:, :HEADS]))
    linked = (np.tanh(roles.linked[:, 0] / 2) + 1) / 2
    votes = gaps[:, HEADS:] if noise is None else gaps[:, HEADS:] + noise[:, None] / HEADS
    fields = *roles[:4], strengths, votes, linked
    sizes = sentences.lengths**2
    log_odds = Ragged.from_lengths(np.zeros(sizes.sum(), np.float32), sizes)
    both_linked, sums = np.zeros_like(log_odds.values), np.empty((2, HEADS), np.float32)
    _score(_Words(*map(np.array, fields)), sentences.offsets, sums, log_odds, both_linked)
    return PairScores(log_odds, both_linked)


@hot
def _score(
    words: _Words, offsets: np.ndarray, sums: np.ndarray, log_odds: Ragged, both_linked: np.ndarray
) -> None:
    votes, strengths = sums[0], sums[1]
    for row in range(len(offsets) - 1):
        start, stop = offsets[row], offsets[row + 1]
        for left in range(start, stop):
            for head in range(HEADS):
                votes[head] = strengths[head] = 0
            for right in range(left + 1, stop):
                total = np.float32(0)
                for head in range(HEADS):
                    strengths[head] += words.strengths[right, head]
                    votes[head] += words.strengths[right, head] * words.votes[right, head]
                    trust = words.left_trust[left, head] + words.right_trust[right, head]
                    total += (np.float32(1) + trust) * votes[head] / strengths[head]
                for unit in range(PAIR_SIZE):
                    total += words.left[left, unit] * words.right[right, unit]
                pair = log_odds.offsets[row] + (left - start) * (stop - start) + right - start
                log_odds.values[pair] = total
                both_linked[pair] = words.linked[left] * words.linked[right]
