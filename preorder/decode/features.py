"""The features of a log-linear model, and their places in a vector of values or weights."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np

from preorder.core.errors import PreorderError

Weights = dict[str, list[float]]


@dataclass(frozen=True)
class Feature:
    """Values that add up over a translation's phrases, each with a weight of its own."""

    name: str
    start: tuple[float, ...]  # the weights that tuning starts from
    fixed: tuple[int, ...] = ()  # which of those it leaves as they are

    @property
    def width(self) -> int:
        return len(self.start)

    def starting_at(self, *weights: float | None) -> Feature:
        """None switches a value off: its weight stays 0."""
        fixed = tuple(place for place, weight in enumerate(weights) if weight is None)
        return replace(self, start=tuple(weight or 0.0 for weight in weights), fixed=fixed)


class FeatureList:
    def __init__(self, features: Iterable[Feature]) -> None:
        self._features: dict[str, Feature] = {}
        self._columns: dict[str, range] = {}
        self.width = 0
        for feature in features:
            if feature.name in self._features:
                raise PreorderError(f"two features are named `{feature.name}`: rename one")
            self._features[feature.name] = feature
            self._columns[feature.name] = range(self.width, self.width + feature.width)
            self.width += feature.width

    def __iter__(self) -> Iterator[Feature]:
        return iter(self._features.values())

    @property
    def names(self) -> list[str]:
        return list(self._features)

    @property
    def start(self) -> np.ndarray:
        return np.array([weight for each in self for weight in each.start], float)

    @property
    def tuned(self) -> np.ndarray:
        """Whether tuning may change each weight."""
        return np.array([i not in each.fixed for each in self for i in range(each.width)])

    def columns(self, *features: Feature) -> np.ndarray:
        return np.array([at for each in features for at in self._columns[each.name]], np.int64)

    def named(self, vector: np.ndarray) -> Weights:
        values = vector.tolist()
        return {name: values[at.start : at.stop] for name, at in self._columns.items()}

    def vector(self, weights: Mapping[str, Sequence[float]]) -> np.ndarray:
        """Lay out named weights, which must be exactly those of these features."""
        missing = [name for name in self._features if name not in weights]
        for name, values in weights.items():
            if name not in self._features:
                close = get_close_matches(name, missing, 1)
                advice = (
                    f"Did you mean `{close[0]}`?" if close else f"It has {', '.join(self.names)}"
                )
                raise PreorderError(
                    f"`{name}` has weights, but is no feature of the model. {advice}"
                )
            if len(values) != (width := self._features[name].width):
                raise PreorderError(
                    f"`{name}` needs a list of {width} weights, not of {len(values)}"
                )
            if not all(map(math.isfinite, values)):
                raise PreorderError(f"the weights of `{name}` must be finite, not {list(values)}")
        if missing:
            raise PreorderError(f"the weights of `{'`, `'.join(missing)}` are missing")
        return np.array([weight for name in self._features for weight in weights[name]], float)
