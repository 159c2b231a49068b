"""Layers in NumPy, such that a sentence's result never depends on the other sentences."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from preorder.core.ragged import Ragged
from preorder.networks.gates import advance_cells
from preorder.networks.linear import Linear
from preorder.networks.weights import Weights, part


def split_units(outputs: Any, sizes: Sequence[int]) -> list[Any]:
    """Views of consecutive parts of the last axis, of an array or a tensor."""
    return [outputs[..., a:b] for a, b in pairwise(accumulate(sizes, initial=0))]


class Steps(NamedTuple):
    """Sequences laid out by time: all first items, then all second items, and so on."""

    items: np.ndarray  # for each place, the index of its item among the sequences' values
    mirror: np.ndarray  # for each place, the place of the item as far from the other end
    bounds: list[int]  # where each step's places start, and their end

    @staticmethod
    def of(sequences: Ragged) -> Steps:
        lengths = sequences.lengths
        longest_first = np.argsort(-lengths, kind="stable")
        times, ranks = np.nonzero(np.arange(lengths.max())[:, None] < lengths[longest_first])
        bounds = np.append(0, np.cumsum(np.bincount(times)))
        rows = longest_first[ranks]
        mirror = bounds[lengths[rows] - 1 - times] + ranks
        return Steps(sequences.offsets[rows] + times, mirror, bounds.tolist())


class Lstm:
    """One direction of one layer."""

    def __init__(self, weights: Weights, suffix: str, hidden: np.ndarray, cell: np.ndarray) -> None:
        bias = weights[f"bias_ih_{suffix}"] + weights[f"bias_hh_{suffix}"]
        self._input = Linear(weights[f"weight_ih_{suffix}"], bias)
        self._recurrent = Linear(weights[f"weight_hh_{suffix}"])
        self._first_feedback, self._first_cell = self._recurrent(hidden), cell

    def __call__(self, inputs: np.ndarray, rows: np.ndarray, steps: Steps) -> np.ndarray:
        """Each place reads its entry of `rows`, so an input that recurs is multiplied once."""
        driven = self._input(inputs)
        feedback = self._first_feedback.repeat(steps.bounds[1], axis=0)
        cells = self._first_cell.repeat(steps.bounds[1], axis=0)
        outputs = np.empty((len(rows), cells.shape[1]), np.float32)
        for start, stop in pairwise(steps.bounds):
            advance_cells(driven, rows[start:stop], feedback, cells, outputs[start:stop])
            feedback = self._recurrent(outputs[start:stop], below_one=True)
        return outputs


class LstmStack:
    """Bidirectional layers, each after the first adding to what it reads, as in `TrainedStack`."""

    def __init__(self, weights: Weights) -> None:
        depth = sum(name.endswith("weight_hh_l0") for name in weights)
        start = np.zeros((1, weights["0.weight_hh_l0"].shape[1]), np.float32)
        self._layers = [
            [Lstm(part(weights, str(layer)), way, start, start) for way in ("l0", "l0_reverse")]
            for layer in range(depth)
        ]

    def __call__(self, inputs: np.ndarray, sequences: Ragged) -> np.ndarray:
        """`inputs` and the result have a row for each of the sequences' values."""
        steps = Steps.of(sequences)
        states, places = inputs[steps.items], np.arange(len(inputs))
        for depth, (forward, backward) in enumerate(self._layers):
            mirrored = backward(states, steps.mirror, steps)
            outputs = np.hstack([forward(states, places, steps), mirrored[steps.mirror]])
            states = states + outputs if depth else outputs
        return states[np.argsort(steps.items)]
