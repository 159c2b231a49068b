"""A network's weights by name, stored in eight bits."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

WEIGHT_BITS = 7  # and a sign

Weights = Mapping[str, np.ndarray]


class Packed(NamedTuple):
    arrays: dict[str, np.ndarray]  # two flat ones
    shapes: dict[str, list[int]]


def pack(networks: Weights) -> Packed:
    """Round each row to bytes times a power of two."""
    mantissas, exponents = [], []
    for weights in networks.values():
        rows = weights.reshape(len(weights), -1)
        largest = 2**WEIGHT_BITS - 1
        exponent = np.frexp(np.abs(rows).max(axis=1) / largest)[1].clip(min=-30)
        mantissas.append(np.rint(np.ldexp(rows, -exponent[:, None])).astype(np.int8).ravel())
        exponents.append(exponent.astype(np.int8))
    arrays = {"mantissas": np.concatenate(mantissas), "exponents": np.concatenate(exponents)}
    return Packed(arrays, {name: list(weights.shape) for name, weights in networks.items()})


def unpack(arrays: Weights, shapes: Mapping[str, list[int]]) -> Weights:
    mantissas = np.split(arrays["mantissas"], np.cumsum([np.prod(s) for s in shapes.values()]))
    exponents = np.split(arrays["exponents"], np.cumsum([s[0] for s in shapes.values()]))
    return {
        name: np.ldexp(values.reshape(shape[0], -1), powers[:, None], dtype="f4").reshape(shape)
        for (name, shape), values, powers in zip(shapes.items(), mantissas, exponents, strict=False)
    }


def part(weights: Weights, module: str) -> Weights:
    """The weights of one module, by their names inside it."""
    prefix = f"{module}."
    return {name.removeprefix(prefix): weights[name] for name in weights if name.startswith(prefix)}
