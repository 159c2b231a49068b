"""The contextual preorderer in PyTorch, and its loss. `model.py` computes the same scores."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from preorder.networks.stack import TrainedStack
from preorder.reorder.contextual.pairs import (
    HEADS,
    LOG_STRENGTH_LIMIT,
    ROLE_SIZES,
    STRENGTH_SLOPE,
    Roles,
)
from preorder.reorder.settings import ContextualSettings

_MAX_PAIR_WEIGHT = 2  # crossings; words with many links are mostly misaligned
_LINK_LOSS_SCALE = 0.1
_TINY = 1e-9  # far below any gap's strength


class PaddedSentences(NamedTuple):
    """Sentences of about the same length, padded with words that have no features and no links."""

    features: Tensor  # [sentence, word, feature]
    gains: Tensor  # [sentence, left word, right word]
    linked: Tensor  # [sentence, word]: 1 if it has a link


class Network(nn.Module):
    def __init__(self, rows: int, settings: ContextualSettings, dropout: float = 0) -> None:
        super().__init__()
        self.embedding = nn.EmbeddingBag(rows, settings.embedding, mode="sum")
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.layers = TrainedStack(settings.embedding, settings.hidden, settings.layers)
        self.roles = nn.Linear(2 * settings.hidden, sum(ROLE_SIZES))
        self.dropout = nn.Dropout(dropout)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """The log odds that each pair of words swaps, and that each word has a link."""
        states = self.embedding(features.flatten(0, 1)).unflatten(0, features.shape[:2])
        roles = Roles.split(self.roles(self.layers(states, self.dropout)))
        return roles.left @ roles.right.mT + _gap_votes(roles), roles.linked[..., 0]

    def loss(self, batch: PaddedSentences, bounded: bool) -> Tensor:
        """Summed over the batch.

        A pair's loss is its cross entropy, or a generalized one that is `bounded`, so that a wrong
        link costs little. Distant pairs count less: they outnumber the near ones, which decide the
        phrases.
        """
        swaps, linked = self(batch.features)
        places = torch.arange(linked.shape[1], device=linked.device)
        distances = (places - places[:, None]).clamp(min=1)
        weights = batch.gains.abs().clamp(max=_MAX_PAIR_WEIGHT) * (distances * len(places)).rsqrt()
        log_chances = functional.logsigmoid(batch.gains.sign() * swaps)
        losses = 2 * (1 - torch.exp(log_chances / 2)) if bounded else -log_chances
        pair_loss = (losses * weights).sum()
        link_losses = functional.softplus(linked) - batch.linked * linked
        return pair_loss + _LINK_LOSS_SCALE * link_losses.sum()


def _gap_votes(roles: Roles) -> Tensor:
    gaps = (roles.gap_before + roles.gap_after.roll(1, dims=1)).mT.unsqueeze(2)
    raw_strengths, votes = gaps.split(HEADS, dim=1)  # [sentence, head, 1, gap]
    strengths = torch.exp(LOG_STRENGTH_LIMIT * torch.tanh(STRENGTH_SLOPE * raw_strengths))
    follows = gaps.new_ones(gaps.shape[-1], gaps.shape[-1]).triu(1)  # [left word, gap]
    totals = (strengths * follows).cumsum(-1) + _TINY
    trust = 1 + roles.left_trust.mT.unsqueeze(3) + roles.right_trust.mT.unsqueeze(2)
    return (trust * (strengths * votes * follows).cumsum(-1) / totals).sum(1)
