"""What the joint model knows of each side's words."""

from collections.abc import Sequence

import numpy as np

from preorder.classes.features import ABSENT, WORD, WordFeatures
from preorder.core.ragged import Ragged


def row_count(word_features: WordFeatures) -> int:
    """Of an embedding table. The last is that of a sentence's edge."""
    return word_features.size + 1


def with_edge(word_features: WordFeatures, words: Sequence[str]) -> np.ndarray:
    """The features of `EDGE`, and then those of the words."""
    features = np.pad(word_features.features(words), [(1, 0), (0, 0)], constant_values=ABSENT)
    features[0, WORD] = word_features.size
    return features


def slots_of(sentences: Ragged) -> Ragged:
    """Each sentence's ids counted from 1, with `EDGE` at either end."""
    slots = Ragged.from_lengths(
        np.zeros(len(sentences.values) + 2 * sentences.row_count, np.int32), sentences.lengths + 2
    )
    shifts = (2 * np.arange(sentences.row_count) + 1).repeat(sentences.lengths)
    slots.values[np.arange(len(shifts)) + shifts] = sentences.values + 1
    return slots
