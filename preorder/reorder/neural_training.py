"""Training the swap network of de Gispert et al. (2015)."""

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from preorder.core.errors import PreorderError
from preorder.reorder.epochs import run_epochs, start_torch
from preorder.reorder.features import FEATURES, FeatureSpace
from preorder.reorder.neural import SwapNetwork, embedding_rows
from preorder.reorder.samples import SampleTraining
from preorder.reorder.settings import NeuralSettings

# Further passes fit the noise of the links, and leave more crossings in new text.
_ENOUGH_SAMPLES, _MOST_EPOCHS = 1_000_000, 3


class Network(nn.Module):
    """Embeddings, two ReLU layers, and scores for staying and swapping."""

    def __init__(self, space: FeatureSpace, settings: NeuralSettings) -> None:
        super().__init__()
        rows = embedding_rows(space)
        self.first_rows = nn.Buffer(
            torch.tensor([rows[kind].start for _, kind in FEATURES]), persistent=False
        )
        self.embedding = nn.Embedding(sum(space.sizes.values()), settings.embedding)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.first = nn.Linear(len(FEATURES) * settings.embedding, settings.hidden[0])
        self.second = nn.Linear(*settings.hidden)
        self.output = nn.Linear(settings.hidden[1], 2)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        embedded = self.embedding(features + self.first_rows).flatten(1)
        return self.output(self.second(self.first(embedded).relu()).relu())


def train(training: SampleTraining, settings: NeuralSettings) -> SwapNetwork:
    samples = training.samples
    count = len(samples.swapped)
    epochs = settings.epochs or min(max(round(_ENOUGH_SAMPLES / count), 1), _MOST_EPOCHS)
    device = start_torch(settings.seed, settings.threads, training.gpu)
    network = Network(samples.space, settings).to(device)
    method = torch.optim.Adam if settings.optimizer == "adam" else torch.optim.SGD
    optimizer = method(network.parameters(), lr=settings.learning_rate, fused=True)
    features, swapped, weights = (torch.from_numpy(array).to(device) for array in samples[1:])

    def run_epoch(epoch: int) -> float:
        batches = torch.randperm(count).to(device).split(settings.batch_size)
        total = torch.zeros((), device=device)
        for index, batch in enumerate(tqdm(batches, mininterval=5, leave=False)):
            if settings.optimizer == "adam":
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

    parameters = run_epochs(network, optimizer, epochs, run_epoch, training.resume)
    if not all(np.isfinite(array).all() for array in parameters.values()):
        raise PreorderError("the swap network diverged: lower `neural.learning_rate`")
    return SwapNetwork(samples.space, parameters)
