"""The swap network's gradient on a batch.

A batch repeats most of its tags, labels and classes, so the first layer multiplies each distinct
value of a feature once, forwards and backwards.
"""

from typing import NamedTuple

import numpy as np

# Numba multiplies with SciPy's BLAS, whose threads can be limited only once it is loaded.
import scipy.linalg  # noqa: F401

from preorder.core.compiled import inline, kernel, subkernel, subroutine

_ABSENT = -1


class Network(NamedTuple):
    embedding: np.ndarray
    first: np.ndarray  # [feature, input, output]
    first_bias: np.ndarray
    second: np.ndarray  # [input, output]
    second_bias: np.ndarray
    output: np.ndarray  # [stay or swap, input]
    output_bias: np.ndarray


class Examples(NamedTuple):
    features: np.ndarray
    first_rows: np.ndarray  # where each feature's values start in the embeddings
    swapped: np.ndarray
    weights: np.ndarray


class Values(NamedTuple):
    """The distinct values of each feature in a batch, numbered feature by feature."""

    starts: np.ndarray  # each feature's first number, and the count of all
    rows: np.ndarray  # of each value in the embeddings
    numbers: np.ndarray  # [sample, feature]
    number_of_row: np.ndarray  # _ABSENT, but while a feature is being numbered
    embedded: np.ndarray  # [value, input]
    sums: np.ndarray  # [value, output]: its share of the first layer, and later that share's step


def room_for_values(network: Network, batch_size: int) -> Values:
    features, inputs, outputs = network.first.shape
    return Values(
        np.zeros(features + 1, np.int64),
        np.empty(batch_size * features, np.int32),
        np.empty((batch_size, features), np.int32),
        np.full(len(network.embedding), _ABSENT, np.int32),
        np.empty((batch_size * features, inputs), np.float32),
        np.empty((batch_size * features, outputs), np.float32),
    )


@kernel
def add_steps(
    network: Network,
    examples: Examples,
    batch: np.ndarray,
    values: Values,
    rate: float,
    totals: Network,
) -> float:
    """Add `-rate` times the gradient of the batch's summed loss to `totals`, and return that loss.

    No weight is read after its total is changed, so `totals` may be the network itself.
    """
    _find_values(examples, batch, values)
    first = _first_layer(network, values, len(batch))
    second = np.dot(first, network.second)
    loss = _step_output(network, examples, batch, second, rate, totals)
    steps = np.dot(second, network.second.T)
    _add_all(totals.second, np.dot(first.T, second))
    _share_out_steps(totals, values, first, steps)
    _step_first_layer(network, values, totals)
    return loss


@subroutine
def _find_values(examples: Examples, batch: np.ndarray, values: Values) -> None:
    for sample in range(len(batch)):  # first all the reads that miss the cache, so they overlap
        for feature in range(len(examples.first_rows)):
            values.numbers[sample, feature] = examples.features[batch[sample], feature]
    count = 0
    for feature in range(len(examples.first_rows)):
        for sample in range(len(batch)):
            row = examples.first_rows[feature] + values.numbers[sample, feature]
            if values.number_of_row[row] == _ABSENT:
                values.number_of_row[row], values.rows[count] = count, row
                count += 1
            values.numbers[sample, feature] = values.number_of_row[row]
        for number in range(values.starts[feature], count):
            values.number_of_row[values.rows[number]] = _ABSENT
        values.starts[feature + 1] = count


@subkernel
def _first_layer(network: Network, values: Values, size: int) -> np.ndarray:
    _embed(network, values)
    for feature in range(len(network.first)):
        start, stop = values.starts[feature], values.starts[feature + 1]
        np.dot(values.embedded[start:stop], network.first[feature], values.sums[start:stop])
    first = np.empty((size, len(network.first_bias)), np.float32)
    _activate(network, values, first)
    return first


@subroutine
def _embed(network: Network, values: Values) -> None:
    for number in range(values.starts[-1]):
        row = values.rows[number]
        for unit in range(values.embedded.shape[1]):
            values.embedded[number, unit] = network.embedding[row, unit]


@subroutine
def _activate(network: Network, values: Values, first: np.ndarray) -> None:
    for sample in range(len(first)):
        for unit in range(first.shape[1]):
            first[sample, unit] = network.first_bias[unit]
        for feature in range(len(network.first)):
            _add_row(first, sample, values.sums, values.numbers[sample, feature])
        for unit in range(first.shape[1]):
            first[sample, unit] = max(first[sample, unit], np.float32(0))


@subkernel
def _step_output(
    network: Network,
    examples: Examples,
    batch: np.ndarray,
    second: np.ndarray,
    rate: float,
    totals: Network,
) -> float:
    """Return the loss, and replace the second layer's products by their steps down its slope."""
    for sample in range(len(batch)):
        for unit in range(second.shape[1]):
            total = second[sample, unit] + network.second_bias[unit]
            second[sample, unit] = max(total, np.float32(0))
    contrast = network.output[1] - network.output[0]
    steps = np.dot(second, contrast)
    loss, bias = 0.0, network.output_bias[1] - network.output_bias[0]
    for sample, row in enumerate(batch):
        sign = 1.0 if examples.swapped[row] else -1.0
        margin = sign * (steps[sample] + bias)
        loss += examples.weights[row] * np.logaddexp(0.0, -margin)
        steps[sample] = rate * examples.weights[row] * sign / (1 + np.exp(margin))

    output_step = np.dot(steps, second)
    for label, sign in enumerate((-1, 1)):
        totals.output[label] += np.float32(sign) * output_step
        totals.output_bias[label] += sign * steps.sum()
    for sample in range(len(batch)):
        for unit in range(second.shape[1]):
            step = steps[sample] * contrast[unit] * np.float32(second[sample, unit] > 0)
            second[sample, unit] = step
            totals.second_bias[unit] += step
    return loss


@subroutine
def _share_out_steps(totals: Network, values: Values, first: np.ndarray, steps: np.ndarray) -> None:
    """Give the steps of the first layer's active units to its bias and to each sample's values."""
    for number in range(values.starts[-1]):
        for unit in range(first.shape[1]):
            values.sums[number, unit] = 0
    for sample in range(len(first)):
        for unit in range(first.shape[1]):
            steps[sample, unit] *= np.float32(first[sample, unit] > 0)
            totals.first_bias[unit] += steps[sample, unit]
        for feature in range(len(totals.first)):
            _add_row(values.sums, values.numbers[sample, feature], steps, sample)


@subkernel
def _step_first_layer(network: Network, values: Values, totals: Network) -> None:
    weight_steps = np.empty_like(network.first[0])
    for feature in range(len(network.first)):
        start, stop = values.starts[feature], values.starts[feature + 1]
        embedded, steps = values.embedded[start:stop], values.sums[start:stop]
        np.dot(embedded.T, steps, weight_steps)
        np.dot(steps, network.first[feature].T, embedded)  # now the embeddings' steps
        _add_all(totals.first[feature], weight_steps)
    for number in range(values.starts[-1]):
        _add_row(totals.embedding, values.rows[number], values.embedded, number)


@inline
def _add_row(totals: np.ndarray, total: int, terms: np.ndarray, term: int) -> None:
    for unit in range(totals.shape[1]):
        totals[total, unit] += terms[term, unit]


@subkernel
def _add_all(totals: np.ndarray, terms: np.ndarray) -> None:
    flat_totals, flat_terms = totals.ravel(), terms.ravel()
    for index in range(len(flat_totals)):
        flat_totals[index] += flat_terms[index]
