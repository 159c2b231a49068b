"""The log-linear model's features: their places in a vector, names and starting weights."""

from collections.abc import Mapping, Sequence

import numpy as np

TRANSLATION = 0  # four scores, in Moses's order
BACKWARD = 4  # four orientations of a phrase to the one before it
FORWARD = 8  # four orientations of the next phrase to it
DISTORTION = 12
LANGUAGE_MODEL = 13
WORD_PENALTY = 14
PHRASE_PENALTY = 15
COPIED = 16
PATH = 17
FEATURE_COUNT = 18

# The value of COPIED for each unknown word. Its weight is never tuned, so a word is copied only
# where no phrase can cover it.
COPY_PENALTY = -100.0

Weights = dict[str, list[float]]

FLAT_WEIGHTS: Weights = {
    "translation": [0.2] * 4,
    "reordering": [0.3] * 8,
    "distortion": [0.3],
    "language_model": [0.5],
    "word_penalty": [-1.0],
    "phrase_penalty": [0.2],
    "copied": [1.0],
    "path": [0.3],
}


def to_vector(named: Mapping[str, Sequence[float]]) -> np.ndarray:
    """Lay out named values. A feature that is not named gets 0."""
    groups = (named.get(name, [0.0] * len(flat)) for name, flat in FLAT_WEIGHTS.items())
    return np.array([value for group in groups for value in group], np.float64)


def to_named(vector: np.ndarray) -> Weights:
    values = iter(vector.tolist())
    return {name: [next(values) for _ in flat] for name, flat in FLAT_WEIGHTS.items()}
