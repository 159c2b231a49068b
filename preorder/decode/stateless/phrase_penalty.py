"""The number of phrases."""

import numpy as np

from preorder.decode.pairs import PhrasePairs

START = [0.2]


def values(pairs: PhrasePairs) -> np.ndarray:
    return np.ones(len(pairs))
