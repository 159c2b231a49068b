"""Labelled pairs of siblings: what `linear` and `neural` learn from."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core import storage
from preorder.core.checkpoints import Resume, from_scratch
from preorder.reorder.swap.features import FeatureSpace

_KIND = "list of labelled samples"


class Samples(NamedTuple):
    space: FeatureSpace
    features: np.ndarray  # int16 [sample, feature]
    swapped: np.ndarray  # bool: swapping the pair removes crossings
    weights: np.ndarray  # float32, 1 on average

    def save(self, path: Path) -> None:
        columns = {"features": self.features, "swapped": self.swapped, "weights": self.weights}
        storage.save(path, _KIND, self.space.to_arrays() | columns)

    @staticmethod
    def load(path: Path) -> Samples:
        arrays = storage.load(path, _KIND).arrays
        space = FeatureSpace.from_arrays(arrays)
        return Samples(space, arrays["features"], arrays["swapped"], arrays["weights"])


@dataclass(frozen=True)
class SampleTraining:
    """What `train(training, settings)` learns from, for a preorderer that `reads_samples`."""

    samples: Samples
    resume: Resume = from_scratch
