"""Stanza's encoders of sentences and spellings, in NumPy."""

from itertools import count, pairwise, takewhile

import numpy as np

from preorder.core.ragged import Ragged
from preorder.networks.gates import add_gated, scale_by_sigmoid
from preorder.networks.layers import Lstm, Steps
from preorder.networks.linear import Linear
from preorder.networks.weights import Weights, part


class HighwayLayer:
    """A bidirectional LSTM with a gated path around it."""

    def __init__(self, weights: Weights, name: str, layer: int) -> None:
        lstm = part(weights, f"{name}.lstm.{layer}.lstm")
        hidden, cell = (weights[f"{name}_{state}_init"][2 * layer :] for state in "hc")
        self._forward = Lstm(lstm, "l0", hidden[0], cell[0])
        self._backward = Lstm(lstm, "l0_reverse", hidden[1], cell[1])
        self._gate = Linear.named(weights, f"{name}.gate.{layer}")
        self._highway = Linear.named(weights, f"{name}.highway.{layer}")

    def __call__(self, inputs: np.ndarray, rows: np.ndarray, steps: Steps) -> np.ndarray:
        backward = self._backward(inputs, rows[steps.mirror], steps)[steps.mirror]
        outputs = np.hstack([self._forward(inputs, rows, steps), backward])
        add_gated(outputs, self._gate(inputs), self._highway(inputs), rows)
        return outputs


class SentenceEncoder:
    def __init__(self, weights: Weights, name: str) -> None:
        layers = takewhile(lambda layer: f"{name}.gate.{layer}.bias" in weights, count())
        self._layers = [HighwayLayer(weights, name, layer) for layer in layers]

    def __call__(self, inputs: np.ndarray, sentences: Ragged) -> np.ndarray:
        """A vector for each word. The sentences' values are their words' rows of `inputs`."""
        steps = Steps.of(sentences)
        states, rows = inputs, sentences.values[steps.items]
        for layer in self._layers:
            states, rows = layer(states, rows, steps), np.arange(len(rows))
        return states[np.argsort(steps.items)]


class SpellingEncoder:
    """An LSTM over a word's characters, whose states are summed under attention."""

    def __init__(self, weights: Weights) -> None:
        model = part(weights, "charmodel")
        hidden, cell = model["charlstm_h_init"][0], model["charlstm_c_init"][0]
        self._embeddings = model["char_emb.weight"]
        self._lstm = Lstm(part(model, "charlstm.lstm"), "l0", hidden, cell)
        self._attention = Linear.named(model, "char_attn")
        self._output = Linear.named(weights, "trans_char")

    def __call__(self, spellings: Ragged) -> np.ndarray:
        steps = Steps.of(spellings)
        states = self._lstm(self._embeddings, spellings.values[steps.items].astype(np.int64), steps)
        scale_by_sigmoid(states, self._attention(states, below_one=True))
        sums = np.zeros((spellings.row_count, states.shape[1]), np.float32)
        for start, stop in pairwise(steps.bounds):
            sums[: stop - start] += states[start:stop]
        return self._output(sums)[np.argsort(steps.items[: spellings.row_count])]
