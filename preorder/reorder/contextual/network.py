"""The contextual preorderer in PyTorch, and its loss. `model.py` computes the same scores."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from preorder.networks.stack import TrainedStack
from preorder.reorder.contextual.examples import Labels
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


class Network(nn.Module):
    def __init__(self, rows: int, settings: ContextualSettings, dropout: float = 0) -> None:
        super().__init__()
        self.embedding = word_embeddings(rows, settings.embedding)
        self.layers = TrainedStack(settings.embedding, settings.hidden, settings.layers)
        self.roles = nn.Linear(2 * settings.hidden, sum(ROLE_SIZES))
        self.dropout = nn.Dropout(dropout)

    def forward(self, features: Tensor, more: Tensor | float = 0) -> Tensor:
        """Each word's roles, from [sentence, word, feature]. `more` is added to its embedding."""
        states = self.embedding(features.flatten(0, 1)).unflatten(0, features.shape[:2])
        return self.roles(self.layers(states + more, self.dropout))


def word_embeddings(rows: int, size: int) -> nn.EmbeddingBag:
    table = nn.EmbeddingBag(rows, size, mode="sum")
    nn.init.normal_(table.weight, std=0.1)
    return table


def log_odds(outputs: Tensor) -> tuple[Tensor, Tensor]:
    """From the words' roles: that each pair of them swaps, and that each has a link."""
    roles = Roles.split(outputs)
    return roles.left @ roles.right.mT + _gap_votes(roles), roles.linked[..., 0]


def label_loss(outputs: Tensor, labels: Labels, rows: np.ndarray) -> Tensor:
    """A pair's is its cross entropy, or a generalized one under which a wrong link costs little."""
    swaps, linked = log_odds(outputs)
    arrays = labels.padded(rows, outputs.shape[1])
    gains, has_link = (torch.from_numpy(array).to(outputs.device) for array in arrays)
    log_chances = functional.logsigmoid(gains.sign() * swaps)
    losses = 2 * (1 - torch.exp(log_chances / 2)) if labels.bounded else -log_chances
    return summed_loss(losses * gains.abs().clamp(max=_MAX_PAIR_WEIGHT), linked, has_link)


def summed_loss(pair_losses: Tensor, linked: Tensor, link_chances: Tensor) -> Tensor:
    """Distant pairs count less: they outnumber the near ones, which decide the phrases."""
    places = torch.arange(linked.shape[1], device=linked.device)
    nearness = ((places - places[:, None]).clamp(min=1) * len(places)).rsqrt()
    link_losses = functional.softplus(linked) - link_chances * linked
    return (pair_losses * nearness).sum() + _LINK_LOSS_SCALE * link_losses.sum()


def _gap_votes(roles: Roles) -> Tensor:
    gaps = (roles.gap_before + roles.gap_after.roll(1, dims=1)).mT.unsqueeze(2)
    raw_strengths, votes = gaps.split(HEADS, dim=1)  # [sentence, head, 1, gap]
    strengths = torch.exp(LOG_STRENGTH_LIMIT * torch.tanh(STRENGTH_SLOPE * raw_strengths))
    follows = gaps.new_ones(gaps.shape[-1], gaps.shape[-1]).triu(1)  # [left word, gap]
    totals = (strengths * follows).cumsum(-1) + _TINY
    trust = 1 + roles.left_trust.mT.unsqueeze(3) + roles.right_trust.mT.unsqueeze(2)
    return (trust * (strengths * votes * follows).cumsum(-1) / totals).sum(1)
