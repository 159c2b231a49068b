"""The swap network of de Gispert et al. (2015), as it runs once trained.

It sums in a fixed order, so a pair's result never depends on its batch.
"""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core import storage
from preorder.core.compiled import inline, kernel
from preorder.networks.sparse import Entries, add_product, append_positive, padded
from preorder.reorder.swap.features import FeatureSpace
from preorder.reorder.swap.model import SwapModel


class _Layers(NamedTuple):
    first: np.ndarray  # what each value of each feature adds to the first hidden layer
    first_rows: np.ndarray  # where each feature's values start in that
    first_bias: np.ndarray
    second: np.ndarray  # [input, output]
    second_bias: np.ndarray
    output: np.ndarray  # swap's weights less those of staying
    output_bias: float


class SwapNetwork(SwapModel):
    def __init__(self, space: FeatureSpace, parameters: dict[str, np.ndarray]) -> None:
        """A layer's weights in `parameters` have a row for each output."""
        self.space, self._parameters = space, parameters
        rows = embedding_rows(space)
        blocks = np.split(parameters["first.weight"], len(rows), axis=1)
        tables = [
            np.einsum("ve,he->vh", parameters["embedding.weight"][part], block)
            for part, block in zip(rows, blocks, strict=True)
        ]
        stay, swap = parameters["output.weight"]
        self._layers = _Layers(
            padded(np.concatenate(tables)),
            np.cumsum([0, *map(len, tables)]),
            padded(parameters["first.bias"]),
            padded(parameters["second.weight"].T),
            padded(parameters["second.bias"]),
            swap - stay,
            float(np.diff(parameters["output.bias"])[0]),
        )

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        return _forward(self._layers, features)

    def save(self, path: Path) -> None:
        storage.save(path, "swap network", self.space.to_arrays() | self._parameters)


def load(path: Path) -> SwapNetwork:
    arrays = storage.load(path, "swap network").arrays
    parameters = {name: array for name, array in arrays.items() if "." in name}
    return SwapNetwork(FeatureSpace.from_arrays(arrays), parameters)


def embedding_rows(space: FeatureSpace) -> list[slice]:
    """Each feature's part of the one embedding table.

    The paper's features have a part each. Otherwise, the features of a kind share one.
    """
    kinds = [kind for _, kind in space.features]
    shared = space.feature_set != "paper"
    parts = list(space.sizes) if shared else kinds
    bounds = np.cumsum([0, *(space.sizes[kind] for kind in parts)]).tolist()
    rows = [slice(start, stop) for start, stop in pairwise(bounds)]
    return [rows[parts.index(kind)] for kind in kinds] if shared else rows


@kernel
def _forward(layers: _Layers, features: np.ndarray) -> np.ndarray:
    log_odds = np.empty(len(features), np.float32)
    first, second = np.empty_like(layers.first_bias), np.empty_like(layers.second_bias)
    inputs = Entries(np.empty(features.shape[1], np.int64), np.ones(features.shape[1], np.float32))
    active = Entries(np.empty(len(first), np.int64), np.empty_like(first))
    for pair in range(len(features)):
        for feature in range(features.shape[1]):
            inputs.places[feature] = layers.first_rows[feature] + features[pair, feature]
        _layer(first, layers.first_bias, inputs, features.shape[1], layers.first)
        _layer(second, layers.second_bias, active, append_positive(active, 0, first), layers.second)
        total = layers.output_bias
        for unit in range(len(layers.output)):
            total += max(second[unit], 0) * layers.output[unit]
        log_odds[pair] = total
    return log_odds


@inline
def _layer(
    outputs: np.ndarray, bias: np.ndarray, inputs: Entries, count: int, weights: np.ndarray
) -> None:
    for unit in range(len(outputs)):
        outputs[unit] = bias[unit]
    add_product(outputs, np.float32(1), inputs, range(count), weights)
