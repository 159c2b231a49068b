"""Training the contextual preorderer on the signed crossings between its words' links."""

from pathlib import Path

import numpy as np
import torch

from preorder.classes.features import WordFeatures
from preorder.core.errors import PreorderError
from preorder.networks.epochs import start_torch
from preorder.networks.schedule import Recipe, Schedule
from preorder.networks.weights import pack
from preorder.reorder.contextual.examples import (
    HIDDEN_WORDS,
    SWAP_COST,
    Labels,
    hide_features,
    padded_features,
)
from preorder.reorder.contextual.model import ContextualModel, load
from preorder.reorder.contextual.network import Network, label_loss
from preorder.reorder.interface import Training
from preorder.reorder.settings import ContextualSettings

_SAFE_PASSES = 2  # after more than these, the network starts to learn a corpus by heart


def train(training: Training, settings: ContextualSettings) -> ContextualModel:
    text, sentences = training.source.words, training.source.words.sentences
    labels = Labels.of(sentences, training.links)
    seed = settings.seed, bool(training.previous)  # a later round draws another sample
    schedule = Schedule.of(labels.usable, sentences.lengths, settings, *seed)

    word_features = WordFeatures.of(text, training.clustering, settings.words, least_count=2)
    features = word_features.features(text.vocabulary.words)
    device = start_torch(settings.seed, settings.threads, training.gpu)
    dropout = settings.dropout if schedule.passes > _SAFE_PASSES else 0
    network = Network(word_features.size, settings, dropout).to(device)
    if training.previous and schedule.passes <= _SAFE_PASSES:
        _start_from(training.previous, network)

    def loss_of(rows: np.ndarray, random: np.random.Generator) -> torch.Tensor:
        padded = padded_features(sentences.take(rows), features)
        hide_features(padded, max(dropout, HIDDEN_WORDS), random)
        return label_loss(network(torch.from_numpy(padded).to(device)), labels, rows)

    rates = [(network.parameters(), settings.learning_rate)]
    recipe = Recipe("contextual", rates, network.layers.parameters())
    parameters = schedule.run(network, loss_of, recipe, training.resume)
    cost = 0 if labels.bounded else SWAP_COST
    return ContextualModel(word_features, pack(parameters), swap_cost=cost)


def _start_from(path: Path, network: Network) -> None:
    weights = {name: torch.tensor(array) for name, array in load(path).parameters.items()}
    try:
        network.load_state_dict(weights)
    except RuntimeError as error:
        raise PreorderError(
            f"{path} was trained with other sizes or on another text: leave out --previous"
        ) from error
