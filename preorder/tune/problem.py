"""What the loop hands an optimizer in each iteration."""

from typing import NamedTuple

import numpy as np

from preorder.tune.pool import Pool


class Region(NamedTuple):
    """Bounds on each weight. One whose bounds are equal stays as it is."""

    low: np.ndarray
    high: np.ndarray

    @property
    def moving(self) -> np.ndarray:
        return self.low < self.high


class Problem(NamedTuple):
    pool: Pool
    weights: np.ndarray  # to improve on; they have been decoded
    prior: np.ndarray  # the weights that tuning began with
    region: Region  # which the answer must lie in; at least one weight can move
    restarts: int
    random: np.random.Generator
    threads: int

    def starting_points(self) -> list[np.ndarray]:
        """The present weights, and a random point of the region for each restart."""
        return [self.weights, *(self.random.uniform(*self.region) for _ in range(self.restarts))]
