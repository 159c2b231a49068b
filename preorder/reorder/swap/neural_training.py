"""Training the swap network of de Gispert et al. (2015)."""

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from preorder.core.checkpoints import Arrays
from preorder.core.errors import PreorderError
from preorder.networks.epochs import run_epochs, start_torch
from preorder.reorder.settings import NeuralSettings
from preorder.reorder.swap.features import FeatureSpace
from preorder.reorder.swap.neural import SwapNetwork, embedding_rows
from preorder.reorder.swap.neural_sgd import descend
from preorder.reorder.swap.samples import SampleTraining

# Further passes fit the noise of the links, and leave more crossings in new text.
_ENOUGH_SAMPLES, _MOST_EPOCHS = 1_000_000, 3


class Network(nn.Module):
    """Embeddings, two ReLU layers, and scores for staying and swapping."""

    def __init__(self, space: FeatureSpace, settings: NeuralSettings) -> None:
        super().__init__()
        rows = embedding_rows(space)
        self.first_rows = nn.Buffer(torch.tensor([part.start for part in rows]), persistent=False)
        self.embedding = nn.Embedding(max(part.stop for part in rows), settings.embedding)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.first = nn.Linear(len(rows) * settings.embedding, settings.hidden[0])
        self.second = nn.Linear(*settings.hidden)
        self.output = nn.Linear(settings.hidden[1], 2)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        embedded = self.embedding(features + self.first_rows).flatten(1)
        return self.output(self.second(self.first(embedded).relu()).relu())


def train(training: SampleTraining, settings: NeuralSettings) -> SwapNetwork:
    samples = training.samples
    enough = round(_ENOUGH_SAMPLES / len(samples.swapped))
    epochs = settings.epochs or min(max(enough, 1), _MOST_EPOCHS)
    device = start_torch(settings.seed, settings.threads, training.gpu)
    network = Network(samples.space, settings)
    if settings.optimizer == "adam":
        parameters = _run_adam(network, training, settings, epochs, device)
    else:
        first = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
        parameters = descend(first, samples, settings, epochs, training.resume)
    if not all(np.isfinite(array).all() for array in parameters.values()):
        raise PreorderError("the swap network diverged: lower `neural.learning_rate`")
    return SwapNetwork(samples.space, parameters)


def _run_adam(
    network: Network,
    training: SampleTraining,
    settings: NeuralSettings,
    epochs: int,
    device: torch.device,
) -> Arrays:
    samples, count = training.samples, len(training.samples.swapped)
    network.to(device)
    optimizer = torch.optim.Adam(network.parameters(), lr=settings.learning_rate, fused=True)
    features, swapped, weights = (torch.from_numpy(array).to(device) for array in samples[1:])

    def run_epoch(epoch: int) -> float:
        batches = torch.randperm(count).to(device).split(settings.batch_size)
        total = torch.zeros((), device=device)
        for index, batch in enumerate(tqdm(batches, mininterval=5, leave=False)):
            done = (epoch + index / len(batches)) / epochs
            optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - done)
            scores = network(features[batch])
            losses = nn.functional.cross_entropy(scores, swapped[batch].long(), reduction="none")
            loss = (losses * weights[batch]).sum() / settings.batch_size
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            total += loss.detach()
        return total.item() * settings.batch_size / count

    return run_epochs(network, optimizer, epochs, run_epoch, training.resume)
