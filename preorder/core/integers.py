"""Integers inside kernels."""

import numpy as np

from preorder.core.compiled import inline


@inline
def wide(number: int) -> int:
    """Numba's `int` keeps a narrow or literal type, for which kernels would be compiled again."""
    return np.int64(number)  # type: ignore[return-value]
