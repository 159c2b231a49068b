"""Samples and a regression's weights as tables with a header, with features' values in words."""

from collections.abc import Iterator, Sequence

import numpy as np

from preorder.core.parallel import chunks
from preorder.reorder.swap.linear import NO_FEATURE, SwapRegression
from preorder.reorder.swap.samples import Samples


def sample_rows(samples: Samples) -> Iterator[Sequence[str]]:
    yield "label", "weight", *samples.space.names
    names = [np.array(values, object) for values in samples.space.value_names()]
    for rows in chunks(len(samples.swapped), 10_000):
        labels = np.where(samples.swapped[rows], "swap", "keep").tolist()
        weights = map("{:.4g}".format, samples.weights[rows].tolist())
        columns = map(np.take, names, samples.features[rows].T, strict=True)
        yield from zip(labels, weights, *columns, strict=True)


def weight_rows(model: SwapRegression) -> Iterator[Sequence[str]]:
    """What each conjunction adds to the log odds of a swap, the strongest first."""
    templates, keys, weights, (bias,) = model.weights
    features, names = model.space.names, model.space.value_names()
    yield "weight", "conjunction"
    yield f"{bias:.4g}", "<bias>"
    for index in np.argsort(-np.abs(weights), kind="stable"):
        template, *values = (keys[index] >> shift & 0xFFFF for shift in (48, 32, 16, 0))
        conditions = (
            f"{features[column]}={names[column][value]}"
            for column, value in zip(templates[template], values, strict=True)
            if column != NO_FEATURE
        )
        yield f"{weights[index]:.4g}", " ".join(conditions)
