"""Training a contextual preorderer to give the teacher's odds.

Those have none of the links' noise, and so a larger network can learn from them. It is also given
the encoder's vector of each word, which lets it treat a new word as it does similar ones.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from preorder.classes.features import WordFeatures
from preorder.core.blocks import evenly
from preorder.core.checkpoints import Resume, from_scratch
from preorder.networks.epochs import start_torch
from preorder.networks.schedule import Recipe, Schedule
from preorder.networks.weights import pack, part
from preorder.reorder.contextual.examples import (
    HIDDEN_WORDS,
    SWAP_COST,
    are_rare,
    hide_features,
    padded_features,
)
from preorder.reorder.contextual.model import PRETRAINED, ContextualModel, pretrained_rows
from preorder.reorder.contextual.network import Network, log_odds, summed_loss
from preorder.reorder.settings import StudentSettings
from preorder.reorder.teacher.judgements import Judgements

_VECTOR_SIZE = 0.25  # the root mean square of a vector's numbers
_SAFE_PASSES = 3
_COUNTED_SENTENCES = 2000


def train(
    judgements: Judgements,
    word_features: WordFeatures,
    settings: StudentSettings,
    gpu: bool = False,
    resume: Resume = from_scratch,
) -> ContextualModel:
    sentences, words = judgements.text.sentences, judgements.text.vocabulary.words
    rows = np.arange(sentences.row_count)
    schedule = Schedule.of(rows, sentences.lengths, settings, settings.seed)
    features = np.column_stack(
        [word_features.features(words), pretrained_rows(judgements.words, words)]
    )

    device = start_torch(settings.seed, settings.threads, gpu)
    dropout = settings.dropout if schedule.passes > _SAFE_PASSES else 0
    width = judgements.vectors.shape[1]
    vectors = torch.tensor(np.pad(judgements.vectors, [(1, 0), (0, 0)]), device=device).float()
    vectors *= _VECTOR_SIZE * width**0.5
    network = Network(word_features.size, settings, dropout)
    projection = nn.Linear(width, settings.embedding, bias=False)
    whole = nn.ModuleDict({"network": network, "projection": projection}).to(device)

    def loss_of(rows: np.ndarray, random: np.random.Generator) -> Tensor:
        padded = padded_features(sentences.take(rows), features)
        hide_features(padded, max(dropout, HIDDEN_WORDS), random)
        own, swaps, linked = (
            torch.from_numpy(array).to(device) for array in (padded, *judgements.padded(rows))
        )
        outputs = network(own[..., :-1], projection(vectors[own[..., -1]]))
        return _loss(outputs, swaps.sigmoid(), linked.sigmoid())

    rates = [(whole.parameters(), settings.learning_rate)]
    recipe = Recipe("encoder.student", rates, network.layers.parameters())
    parameters = dict(part(schedule.run(whole, loss_of, recipe, resume), "network"))
    parameters[PRETRAINED] = projection(vectors).detach().cpu().numpy()
    cost = SWAP_COST if _swaps_are_rare(judgements) else 0
    return ContextualModel(word_features, pack(parameters), judgements.words, cost)


def _swaps_are_rare(judgements: Judgements) -> bool:
    crossing = pairs = 0.0
    for row in evenly(np.arange(len(judgements.text)), _COUNTED_SENTENCES):
        swaps, linked = (torch.from_numpy(x).sigmoid() for x in judgements.padded(np.array([row])))
        crossing += (swaps * _both_linked(linked)).sum().item()
        pairs += _both_linked(linked).sum().item()
    return are_rare(crossing, pairs - crossing)


def _both_linked(link_chances: Tensor) -> Tensor:
    return (link_chances[:, :, None] * link_chances[:, None]).triu(1)


def _loss(outputs: Tensor, swap_chances: Tensor, link_chances: Tensor) -> Tensor:
    swaps, linked = log_odds(outputs)
    losses = functional.softplus(swaps) - swap_chances * swaps
    return summed_loss(losses * _both_linked(link_chances), linked, link_chances)
