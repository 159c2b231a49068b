"""Training the joint model."""

import numpy as np
import torch

from preorder.core.checkpoints import Resume, from_scratch
from preorder.joint.examples import Arrays, Corpus
from preorder.joint.model import JointModel
from preorder.joint.network import Events, Examples, Network
from preorder.joint.settings import JointSettings
from preorder.joint.words import row_count
from preorder.networks.epochs import start_torch
from preorder.networks.schedule import Recipe, Schedule

_EMBEDDING_RATE = 3  # times the others' rate, since few updates reach any one row
_HIDDEN_WORDS = 0.03  # the least share of source tokens known by class and spelling alone
_SAFE_PASSES = 3  # after more than these, the network starts to learn a corpus by heart


def train(
    corpus: Corpus, settings: JointSettings, gpu: bool = False, resume: Resume = from_scratch
) -> JointModel:
    lengths = corpus.source.sentences.lengths
    schedule = Schedule.of(np.arange(len(lengths)), lengths, settings, settings.seed)
    device = start_torch(settings.seed, settings.threads, gpu)
    dropout = settings.dropout * np.clip(schedule.passes / _SAFE_PASSES - 1, 0, 1)
    dropout = round(dropout, 2)  # any at all takes a twelfth of the time
    source_rows, target_rows = map(row_count, corpus.word_features)
    network = Network((source_rows, target_rows), settings, dropout).to(device)

    def loss_of(rows: np.ndarray, random: np.random.Generator) -> torch.Tensor:
        arrays = corpus.examples(rows, max(dropout / 2, _HIDDEN_WORDS), random)
        return network.losses(as_tensors(*arrays, device)).sum()

    others = [each for name, each in network.named_parameters() if "embeddings" not in name]
    rate = settings.learning_rate
    rates = [(list(network.embeddings.parameters()), _EMBEDDING_RATE * rate), (others, rate)]
    recipe = Recipe("joint", rates, cool_down=0.7, memory=0.98)
    parameters = schedule.run(network, loss_of, recipe, resume)
    return JointModel.of(corpus.word_features, corpus.priors, parameters)


def as_tensors(shared: Arrays, directions: list[Arrays], device: torch.device) -> Examples:
    def moved(arrays: Arrays) -> dict[str, torch.Tensor]:
        return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}

    forward, backward = (Events(**moved(each)) for each in directions)
    return Examples(**moved(shared), directions=(forward, backward))
