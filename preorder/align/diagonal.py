"""fast_align's prior on positions (Dyer, Chahuneau and Smith 2013).

A link's weight is exp(-tension * distance), where the distance is between its two words' places,
each a position (from 1) over its sentence's length.
"""

from typing import NamedTuple

import numpy as np

from preorder.align.settings import MAX_TOKENS
from preorder.core.parallel import chunks, map_in_order
from preorder.core.ragged import Ragged

INITIAL_TENSION = 4.0

_TENSION_LIMITS = (0.1, 14.0)
_STEPS, _STEP_SIZE = 8, 20.0
_ROWS_PER_CHUNK = 1 << 14


class Prior(NamedTuple):
    """Tables by sentence length and position from 0, so that a weight needs no exponential."""

    places: np.ndarray
    rising: np.ndarray  # exp(tension * place)
    falling: np.ndarray  # exp(-tension * place)
    diagonal: bool  # otherwise every position, and the null word, weighs the same


def prior_for(tension: float) -> Prior:
    """A tension of 0 gives IBM Model 1."""
    places = np.arange(1, MAX_TOKENS + 1) / np.arange(MAX_TOKENS + 1).clip(min=1)[:, None]
    places = places.clip(max=1)
    return Prior(places, np.exp(tension * places), np.exp(-tension * places), tension > 0)


def fit_tension(
    tension: float, mean_distance: float, given: Ragged, emitted: Ragged, threads: int
) -> float:
    """Take fast_align's gradient steps towards a prior that expects the links' mean distance."""
    shapes, counts = np.unique(given.lengths << 8 | emitted.lengths, return_counts=True)
    given_lengths, lengths = np.divmod(shapes, 1 << 8)
    lengths *= given_lengths > 0
    n, m, weights = (np.repeat(column, lengths) for column in (given_lengths, lengths, counts))
    positions = Ragged.from_lengths(m, lengths).positions().values + 1
    # fast_align divides by the normalizer of a pair with the two lengths exchanged. The paper does
    # not, but the fitted tension, and so the links, are only fast_align's this way.
    parts = [
        (
            _Row.around(positions[at], m[at], n[at]),
            _Row.around(positions[at], n[at], m[at]),
            weights[at],
        )
        for at in (slice(chunk.start, chunk.stop) for chunk in chunks(len(m), _ROWS_PER_CHUNK))
    ]

    def summed_distance(part: tuple[_Row, _Row, np.ndarray]) -> float:
        row, exchanged, repeats = part
        return float((row.weighted_distance(tension) / exchanged.weight(tension) * repeats).sum())

    for _ in range(_STEPS):
        expected = sum(map_in_order(summed_distance, parts, threads)) / len(emitted.values)
        tension += _STEP_SIZE * (expected - mean_distance)
        tension = float(np.clip(tension, *_TENSION_LIMITS))
    return tension


class _Row(NamedTuple):
    """The given positions for each emitted one: two geometric series that leave the diagonal."""

    spacing: np.ndarray
    nearest: np.ndarray  # the distance of each series's first term
    beyond: np.ndarray  # and of the term after its last

    @staticmethod
    def around(position: np.ndarray, length: np.ndarray, given_length: np.ndarray) -> _Row:
        place, spacing = position / length, 1 / given_length
        before = position * given_length // length
        left = place - before * spacing
        # With exchanged lengths a place can lie past the end, where fast_align's series is endless.
        end = np.where(before > given_length, np.inf, 1 + spacing - place)
        return _Row(spacing, np.array([left, spacing - left]), np.array([place, end]))

    def weight(self, tension: float) -> np.ndarray:
        series = np.exp(-tension * self.nearest) - np.exp(-tension * self.beyond)
        return series.sum(axis=0) / -np.expm1(-tension * self.spacing)

    def weighted_distance(self, tension: float) -> np.ndarray:
        """Minus the derivative of `weight`."""
        first, beyond = np.exp(-tension * self.nearest), np.exp(-tension * self.beyond)
        shift = self.spacing / np.expm1(tension * self.spacing)
        series = (self.nearest + shift) * first - (self.beyond + shift) * beyond
        return series.sum(axis=0) / -np.expm1(-tension * self.spacing)
