"""Training the swap network of de Gispert et al. (2015), with plain gradient descent or Adam."""

import logging
import math
from functools import partial
from itertools import batched

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from preorder.core.checkpoints import Arrays
from preorder.core.compiled import hot
from preorder.core.errors import PreorderError
from preorder.core.parallel import chunks
from preorder.reorder.settings import NeuralSettings
from preorder.reorder.swap.neural import SwapNetwork, embedding_rows
from preorder.reorder.swap.neural_gradient import Examples, Network, add_steps, room_for_values
from preorder.reorder.swap.samples import Samples, SampleTraining

log = logging.getLogger(__name__)

# Further passes fit the noise of the links, and leave more crossings in new text.
_ENOUGH_SAMPLES, _MOST_EPOCHS = 1_000_000, 3
_EMBEDDING_DEVIATION = 0.1
_MEAN_KEPT, _SQUARE_KEPT, _EPSILON = np.float32(0.9), np.float32(0.999), np.float32(1e-8)
_NEGLIGIBLE = np.float32(1e-30)  # a rare word's averages would decay into slow denormal numbers


def train(training: SampleTraining, settings: NeuralSettings) -> SwapNetwork:
    descent = Descent(training.samples, settings)
    state = descent.start()
    for epoch in range(descent.epochs):
        state = training.resume(f"epoch-{epoch + 1}", partial(descent.run_epoch, epoch, state))
        if not np.isfinite(state["weights"]).all():
            raise PreorderError("the swap network diverged: lower `neural.learning_rate`")
    return SwapNetwork(training.samples.space, descent.parameters(state))


class Descent:
    """Its state has all the network's weights in one flat array, and Adam's averages likewise."""

    def __init__(self, samples: Samples, settings: NeuralSettings) -> None:
        self._settings, self._count = settings, len(samples.swapped)
        enough = round(_ENOUGH_SAMPLES / self._count)
        self.epochs = settings.epochs or min(max(enough, 1), _MOST_EPOCHS)
        rows = embedding_rows(samples.space)
        first_rows = np.array([part.start for part in rows])
        self._examples = Examples(samples.features, first_rows, samples.swapped, samples.weights)
        width, (first, second) = settings.embedding, settings.hidden
        self._shapes = [  # in the order of `Network`'s fields
            (max(part.stop for part in rows), width),
            *((len(rows), width, first), (first,)),
            *((first, second), (second,)),
            *((2, second), (2,)),
        ]

    def start(self) -> Arrays:
        weights = np.empty(sum(map(math.prod, self._shapes)), np.float32)
        random = np.random.default_rng(self._settings.seed)
        embedding, *layers = self._network(weights)
        embedding[...] = random.normal(0, _EMBEDDING_DEVIATION, embedding.shape)
        for layer, bias in batched(layers, 2, strict=True):
            bound = math.sqrt(len(bias) / layer.size)  # one over the root of its inputs
            for array in (layer, bias):
                array[...] = random.uniform(-bound, bound, array.shape)
        zeros = np.zeros_like(weights)
        return {"weights": weights, "means": zeros, "squares": zeros}

    def order(self, epoch: int) -> np.ndarray:
        return np.random.default_rng([self._settings.seed, epoch + 1]).permutation(self._count)

    def run_epoch(self, epoch: int, start: Arrays) -> Arrays:
        """The state after one more pass, with the mean loss on the way."""
        settings, order = self._settings, self.order(epoch)
        weights, means, squares = (start[name].copy() for name in ("weights", "means", "squares"))
        is_adam, batches = settings.optimizer == "adam", chunks(self._count, settings.batch_size)
        # Plain descent adds its steps straight to the weights, and so touches few embeddings.
        steps = np.zeros_like(weights) if is_adam else weights
        # The loss is a batch's mean, as in NPLM.
        rate = (1 if is_adam else settings.learning_rate) / settings.batch_size
        network, totals = self._network(weights), self._network(steps)
        values, loss = room_for_values(network, len(batches[0])), 0.0
        with threadpool_limits(settings.threads):
            for done, rows in enumerate(tqdm(batches, mininterval=5), epoch * len(batches)):
                batch = order[rows.start : rows.stop]
                loss += add_steps(network, self._examples, batch, values, rate, totals)
                if is_adam:
                    now = settings.learning_rate * (1 - done / (self.epochs * len(batches)))
                    _adam_step(weights, steps, means, squares, now, done + 1)
        log.info("epoch %d of %d: loss %.4f", epoch + 1, self.epochs, loss := loss / self._count)
        return {"weights": weights, "means": means, "squares": squares, "loss": np.array(loss)}

    def parameters(self, state: Arrays) -> Arrays:
        """The weights as `SwapNetwork` takes them."""
        network = self._network(state["weights"])
        return {
            "embedding.weight": network.embedding,
            "first.weight": np.concatenate(network.first).T.copy(),
            "first.bias": network.first_bias,
            "second.weight": network.second.T.copy(),
            "second.bias": network.second_bias,
            "output.weight": network.output,
            "output.bias": network.output_bias,
        }

    def _network(self, flat: np.ndarray) -> Network:
        parts = np.split(flat, np.cumsum([math.prod(shape) for shape in self._shapes[:-1]]))
        return Network(*map(np.reshape, parts, self._shapes, strict=True))


@hot
def _adam_step(
    weights: np.ndarray,
    steps: np.ndarray,
    means: np.ndarray,
    squares: np.ndarray,
    rate: float,
    number: int,
) -> None:
    """Kingma and Ba (2015). `steps` is the negative gradient, and is cleared for the next."""
    scale = np.float32(rate / (1 - math.pow(_MEAN_KEPT, number)))
    spread = np.float32(1 / math.sqrt(1 - math.pow(_SQUARE_KEPT, number)))
    one = np.float32(1)
    for index in range(len(weights)):
        step, steps[index] = steps[index], 0
        mean = _MEAN_KEPT * means[index] + (one - _MEAN_KEPT) * step
        square = _SQUARE_KEPT * squares[index] + (one - _SQUARE_KEPT) * step * step
        means[index] = mean if abs(mean) > _NEGLIGIBLE else np.float32(0)
        squares[index] = square if square > _NEGLIGIBLE else np.float32(0)
        weights[index] += scale * mean / (spread * np.sqrt(square) + _EPSILON)
