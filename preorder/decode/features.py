"""The log-linear model's features: their places in a vector, names and starting weights."""

from collections.abc import Mapping, Sequence

import numpy as np

# The n-gram models. The first three score what a translation option writes.
WORDS, TUPLES, TARGET_TAGS, SOURCE_TAGS = range(4)

TRANSLATION = 0  # four scores, in Moses's order
BACKWARD = 4  # four orientations of a phrase to the one before it
FORWARD = 8  # four orientations of the next phrase to it
DISTORTION = 12
NGRAMS = 13  # a score for each n-gram model
WORD_PENALTY = 17
PHRASE_PENALTY = 18
COPIED = 19
PATH = 20
DETOURS = 21
FEATURE_COUNT = 22

# The value of COPIED for each unknown word. Its weight is never tuned, so a word is copied only
# where no phrase can cover it.
COPY_PENALTY = -100.0

Weights = dict[str, list[float]]

FLAT_WEIGHTS: Weights = {
    "translation": [0.2] * 4,
    "reordering": [0.3] * 8,
    "distortion": [0.3],
    "language_model": [0.5],
    "tuples": [0.15],
    "target_tags": [0.1],
    "source_tags": [0.1],
    "word_penalty": [-1.0],
    "phrase_penalty": [0.2],
    "copied": [1.0],
    "path": [0.6],
    "detours": [0.02],
}

# An n-gram translation system has no phrase probabilities and no orientations. Tuning leaves a
# weight of 0 as it is.
FLAT_TUPLE_WEIGHTS: Weights = FLAT_WEIGHTS | {
    "translation": [0.0, 0.6, 0.0, 0.4],
    "reordering": [0.0] * 8,
    "tuples": [0.5],
    "target_tags": [0.3],
    "word_penalty": [-2.3],
    "phrase_penalty": [0.0],
}


def to_vector(named: Mapping[str, Sequence[float]]) -> np.ndarray:
    """Lay out named values. A feature that is not named gets 0."""
    groups = (named.get(name, [0.0] * len(flat)) for name, flat in FLAT_WEIGHTS.items())
    return np.array([value for group in groups for value in group], np.float64)


def to_named(vector: np.ndarray) -> Weights:
    values = iter(vector.tolist())
    return {name: [next(values) for _ in flat] for name, flat in FLAT_WEIGHTS.items()}
