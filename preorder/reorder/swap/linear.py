"""The logistic regression of Jehl et al. (2014), as it runs once trained.

A template names up to three features. Its conjunction for a pair of siblings is one int64 key: the
template's number and those features' values, 16 bits each.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core import storage
from preorder.core.compiled import hot, inline, kernel
from preorder.core.key_table import claim_slots, empty_table, find_slot
from preorder.reorder.swap.features import FeatureSpace
from preorder.reorder.swap.model import SwapModel

NO_FEATURE = -1  # fills a template of fewer than three features


class Weights(NamedTuple):
    templates: np.ndarray  # int64 [template, 3]: columns of the features
    keys: np.ndarray  # of the conjunctions whose weight is not 0
    values: np.ndarray  # float32
    bias: np.ndarray  # one float32


class SwapRegression(SwapModel):
    def __init__(self, space: FeatureSpace, weights: Weights) -> None:
        self.space, self.weights = space, weights
        self._table = empty_table(2 * len(weights.keys))  # roomy, since most look-ups miss
        self._values = np.zeros(len(self._table), np.float32)
        self._values[claim_slots(self._table, weights.keys)] = weights.values

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        log_odds = np.full(len(features), self.weights.bias[0], np.float32)
        _add_weights(self.weights.templates, self._table, self._values, features, log_odds)
        return log_odds

    def save(self, path: Path) -> None:
        storage.save(path, "swap regression", self.space.to_arrays() | self.weights._asdict())


def load(path: Path) -> SwapRegression:
    arrays = storage.load(path, "swap regression").arrays
    weights = Weights(*(arrays[name] for name in Weights._fields))
    return SwapRegression(FeatureSpace.from_arrays(arrays), weights)


@kernel
def conjunctions(templates: np.ndarray, template: int, features: np.ndarray) -> np.ndarray:
    """One template's key for each row of features."""
    keys = np.empty(len(features), np.int64)
    for pair in range(len(features)):
        keys[pair] = _key(templates, template, features, pair)
    return keys


@hot
def _add_weights(
    templates: np.ndarray,
    table: np.ndarray,
    values: np.ndarray,
    features: np.ndarray,
    log_odds: np.ndarray,
) -> None:
    for template in range(len(templates)):
        for pair in range(len(features)):
            log_odds[pair] += values[find_slot(table, _key(templates, template, features, pair))]


@inline
def _key(templates: np.ndarray, template: int, features: np.ndarray, pair: int) -> int:
    key = template
    for part in range(3):
        column = templates[template, part]
        key = key << 16 | (0 if column == NO_FEATURE else features[pair, column])
    return key
