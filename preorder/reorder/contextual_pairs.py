"""Scoring word pairs from the contextual encoder's outputs.

Two words swap if the bracket that parts them is inverted. So each gap between words has a strength
and a vote, and a pair's log odds of swapping are the mean vote of the gaps between its words,
weighted by their strength. Several heads do this, and a product of the words' own vectors is added.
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
    gap_before: Any  # its share in that gap's strengths, and then in its votes
    gap_after: Any
    linked: Any  # the log odds that it has a link

    @staticmethod
    def split(outputs: Any) -> "Roles":
        stops = np.cumsum(ROLE_SIZES).tolist()
        return Roles(*(outputs[..., a:b] for a, b in zip([0, *stops], stops, strict=False)))


ROLE_SIZES = (PAIR_SIZE, PAIR_SIZE, 2 * HEADS, 2 * HEADS, 1)


class _Words(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    strengths: np.ndarray  # of the gap before each word, by head
    votes: np.ndarray
    linked: np.ndarray  # probabilities


def expected_gains(roles: Roles, sentences: Ragged) -> Ragged:
    """For words i < j: the chance that both have links and these cross, less that they don't."""
    gaps = roles.gap_before + np.roll(roles.gap_after, 1, axis=0)
    strengths = np.exp(LOG_STRENGTH_LIMIT * np.tanh(STRENGTH_SLOPE * gaps[:, :HEADS]))
    linked = (np.tanh(roles.linked[:, 0] / 2) + 1) / 2
    fields = roles.left, roles.right, strengths, gaps[:, HEADS:], linked
    sizes = sentences.lengths**2
    log_odds = Ragged.from_lengths(np.zeros(sizes.sum(), np.float32), sizes)
    both_linked, sums = np.zeros_like(log_odds.values), np.empty((2, HEADS), np.float32)
    _score(_Words(*map(np.array, fields)), sentences.offsets, sums, log_odds, both_linked)
    return log_odds.with_values(both_linked * np.tanh(log_odds.values / 2))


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
                    total += votes[head] / strengths[head]
                for unit in range(PAIR_SIZE):
                    total += words.left[left, unit] * words.right[right, unit]
                pair = log_odds.offsets[row] + (left - start) * (stop - start) + right - start
                log_odds.values[pair] = total
                both_linked[pair] = words.linked[left] * words.linked[right]
