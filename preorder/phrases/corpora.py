"""How much a sentence of each training corpus counts."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from preorder.core.blocks import count_values
from preorder.core.text import Text

_ROUNDS = 50
_LEAST_WEIGHT = 0.001
_POOLED_SHARE = 0.01  # of a corpus's word probabilities, so that none is 0


class Corpora(NamedTuple):
    stops: np.ndarray  # the row or the cell where each one stops
    weights: np.ndarray  # the heaviest has 1

    @staticmethod
    def alike(sizes: list[int]) -> Corpora:
        return Corpora(np.cumsum(sizes), np.ones(len(sizes)))

    @property
    def ranges(self) -> list[range]:
        return [range(*each) for each in pairwise([0, *self.stops.tolist()])]

    def weighted_for(self, target: Text, dev: Text) -> Corpora:
        """So that their words, mixed, are as like the dev set's as they can be."""
        words = dev.ids_in(target.vocabulary).values
        words, size = words[words >= 0], len(target.vocabulary)
        parts = [target.sentences.take(rows).values for rows in self.ranges]
        counts, sizes = (
            np.array([count_values(x, size)[words] for x in parts]),
            np.array([*map(len, parts)]),
        )
        if not (counts := counts[:, counts.any(axis=0)]).size:
            return self
        likelihoods = counts / sizes.clip(1)[:, None] + _POOLED_SHARE * counts.sum(0) / sizes.sum()
        shares = sizes / sizes.sum()
        for _ in range(_ROUNDS):
            joint = likelihoods * shares[:, None]
            shares = (joint / joint.sum(axis=0)).mean(axis=1)
        weights = shares / sizes.clip(1)
        return self._replace(weights=(weights / weights.max()).clip(_LEAST_WEIGHT).round(4))
