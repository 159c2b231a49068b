"""A matrix product in which a row's result never depends on the other rows.

A product's rounding changes with its shape and threads, because the order of its sums does. Here
weights and inputs have so few bits that every sum is exact, and so the same in any order. With AVX2
they are multiplied as 16-bit integers, at twice the speed of floats and with the same result.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from llvmlite.binding import get_host_cpu_features

from preorder.core.compiled import hot, inline
from preorder.networks.lanes import LANES, aligned, as_floats, load, paired_products, spread, store
from preorder.networks.weights import WEIGHT_BITS, Weights

HAS_PAIRED_PRODUCTS = bool(get_host_cpu_features().get("avx2"))

_FLOAT32_BITS, _MOST_INPUT_BITS = 24, 14
_ROWS = 6  # at once; their sums fill the registers


class _Integers(NamedTuple):
    pairs: np.ndarray  # [block of outputs, pair of inputs, output]: two int16 weights in an int32
    units: np.ndarray  # of each output's weights
    bias: np.ndarray


class Linear:
    """`weights` has a row for each output, as `weights.unpack` gives it."""

    def __init__(self, weights: np.ndarray, bias: np.ndarray | None = None) -> None:
        self._width, depth = weights.shape
        self._bias = np.zeros(self._width, np.float32) if bias is None else bias
        self._bits = min(_FLOAT32_BITS - WEIGHT_BITS - (depth - 1).bit_length(), _MOST_INPUT_BITS)
        self._integers = _as_integers(weights, self._bias) if HAS_PAIRED_PRODUCTS else None
        self._weights = weights[:0] if self._integers else np.ascontiguousarray(weights.T)

    @staticmethod
    def named(weights: Weights, name: str) -> Linear:
        return Linear(weights[f"{name}.weight"], weights.get(f"{name}.bias"))

    def __call__(self, inputs: np.ndarray, below_one: bool = False) -> np.ndarray:
        if self._integers is None:
            return self._rounded(inputs, below_one) @ self._weights + self._bias
        (pairs, units, bias), count = self._integers, len(inputs)
        outputs = np.empty((count + _ROWS, len(units)), np.float32)
        room = np.zeros((_ROWS, pairs.shape[1] + 1), np.int32)
        inputs = np.ascontiguousarray(inputs, np.float32)
        _multiply(inputs, self._bits, below_one, pairs, units, bias, room, outputs)
        return np.ascontiguousarray(outputs[:count, : self._width])

    def _rounded(self, inputs: np.ndarray, below_one: bool) -> np.ndarray:
        # Adding this, times a power of two above a number, pushes its further bits out of a float.
        rounder: Any = np.float32(1.5 * 2 ** (_FLOAT32_BITS - 1 - self._bits))
        if not below_one:
            rounder = np.ldexp(rounder, np.frexp(np.abs(inputs).max(axis=1, keepdims=True))[1])
        return inputs + rounder - rounder


def _as_integers(weights: np.ndarray, bias: np.ndarray) -> _Integers:
    outputs, inputs = (0, -len(weights) % LANES), (0, weights.shape[1] % 2)
    weights = np.pad(weights, (outputs, inputs))
    units = np.ldexp(np.float32(1), np.frexp(np.abs(weights).max(axis=1))[1] - WEIGHT_BITS)
    pairs = (weights / units[:, None]).astype(np.int16, order="C").view(np.int32)
    blocks = pairs.reshape(-1, LANES, pairs.shape[1]).mT
    return _Integers(aligned(blocks), units, np.pad(bias, outputs))


@hot
def _multiply(
    inputs: np.ndarray,
    bits: int,
    below_one: bool,
    pairs: np.ndarray,
    units: np.ndarray,
    bias: np.ndarray,
    room: np.ndarray,
    outputs: np.ndarray,
) -> None:
    """A row of `room` gets the pairs of a row of inputs, and then the unit that they count."""
    depth, rounded, row_units = pairs.shape[1], room.view(np.int16), room.view(np.float32)
    for first in range(0, len(inputs), _ROWS):
        for row in range(min(_ROWS, len(inputs) - first)):
            row_units[row, depth] = _round(inputs[first + row], bits, below_one, rounded[row])
        for block in range(len(pairs)):
            a = b = c = d = e = f = spread(np.int32(0))
            for pair in range(depth):
                weights = load(pairs, (block * depth + pair) * LANES)
                a = a + paired_products(weights, spread(room[0, pair]))
                b = b + paired_products(weights, spread(room[1, pair]))
                c = c + paired_products(weights, spread(room[2, pair]))
                d = d + paired_products(weights, spread(room[3, pair]))
                e = e + paired_products(weights, spread(room[4, pair]))
                f = f + paired_products(weights, spread(room[5, pair]))
            its_units, its_bias = load(units, block * LANES), load(bias, block * LANES)
            for row, sums in enumerate((a, b, c, d, e, f)):
                scaled = as_floats(sums) * its_units * spread(row_units[row, depth])
                store(outputs, (first + row) * len(units) + block * LANES, scaled + its_bias)


@inline
def _round(inputs: np.ndarray, bits: int, below_one: bool, rounded: np.ndarray) -> np.float32:
    """To integers of so many bits. Returns their unit."""
    exponent = 0
    if not below_one:
        magnitudes, largest = inputs.view(np.int32), np.int32(0)
        for place in range(len(inputs)):
            largest = max(largest, np.int32(magnitudes[place] & 0x7FFFFFFF))
        exponent = max(math.frexp(np.int32(largest).view(np.float32))[1], -100)
    scale = np.float32(math.ldexp(1.0, bits - exponent))
    for place in range(len(inputs)):
        rounded[place] = np.int32(np.rint(inputs[place] * scale))
    return np.float32(1) / scale
