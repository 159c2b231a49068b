"""Phrase probabilities from counts, smoothed as in Foster, Kuhn and Johnson (2006)."""

from typing import NamedTuple

import numpy as np

from preorder.phrases.settings import Smoothing

_RELIABLE_COUNT = 9  # Good-Turing leaves this count and higher ones as they are
_MAX_DISCOUNT = 0.9  # else a corpus with no repeated pair would rest on the back-off alone


class Marginals(NamedTuple):
    """For each pair, figures of its phrase on one side."""

    counts: np.ndarray
    partners: np.ndarray  # distinct phrases that it was seen with


def count_counts(counts: np.ndarray) -> np.ndarray:
    """How many pairs have each count; the last bin gathers the high ones. These arrays add up."""
    return np.bincount(np.minimum(counts, _RELIABLE_COUNT + 1), minlength=_RELIABLE_COUNT + 2)


def conditional_probabilities(
    counts: np.ndarray,
    predicted: Marginals,
    given: Marginals,
    smoothing: Smoothing,
    count_of_counts: np.ndarray,
) -> np.ndarray:
    """p(predicted phrase | given phrase) for each pair. `count_of_counts` covers all pairs."""
    if smoothing == "kneser-ney":
        once, twice = count_of_counts[1:3]
        discount = min(once / max(once + 2 * twice, 1), _MAX_DISCOUNT)
        back_off = predicted.partners / count_of_counts.sum()
        counts = counts - discount + discount * given.partners * back_off
    elif smoothing == "good-turing":
        counts = counts * _good_turing_shares(count_of_counts)[np.minimum(counts, _RELIABLE_COUNT)]
    return counts / given.counts


def _good_turing_shares(count_of_counts: np.ndarray) -> np.ndarray:
    """The share of each count that is kept: as in Moses, it never falls as the count rises."""
    counts = np.arange(1, _RELIABLE_COUNT)
    frequencies = count_of_counts + 0.1
    shares = (counts + 1) * frequencies[counts + 1] / (counts * frequencies[counts])
    return np.maximum.accumulate(np.concatenate([[0.01], np.minimum(shares, 1), [1]]))
