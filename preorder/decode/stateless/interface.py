"""What the decoder asks of a stateless feature's module."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

import numpy as np

from preorder.core.errors import PreorderError
from preorder.decode.features import Feature
from preorder.decode.pairs import PhrasePairs
from preorder.decode.stateless.registry import STATELESS


class StatelessFeature(NamedTuple):
    feature: Feature
    values: Callable[[PhrasePairs], np.ndarray]
    """A value or a row of them for each pair, from its words and links alone: they are cached."""


def load_stateless(name: str) -> StatelessFeature:
    """Its module has `START`, a starting weight for each of its values, and `values`."""
    if name not in STATELESS:
        raise PreorderError(f"this release has no feature `{name}`: upgrade preorder")
    module = import_module(STATELESS[name])
    return StatelessFeature(Feature(name, tuple(module.START)), module.values)
