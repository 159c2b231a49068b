"""Minus the number of target words, as in Moses."""

import numpy as np

from preorder.decode.pairs import PhrasePairs

START = [-1.0]


def values(pairs: PhrasePairs) -> np.ndarray:
    return -pairs.target.lengths
