"""The joint model in PyTorch, and its loss. `model.py` computes the same scores."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from preorder.joint.events import EDGE, HISTORY, JUMPS, MOST_WORDS
from preorder.joint.model import KEY_SCALE, context_sizes, source_sizes
from preorder.joint.settings import JointSettings
from preorder.networks.stack import TrainedStack

_NEVER = -1e4  # a logit
_NORMALIZING = 0.1  # the cost of a softmax's squared log sum, which lets scoring leave the sum out


class Events(NamedTuple):
    """A batch's, in one direction. Words are rows of the batch's `target_features`."""

    sentence: Tensor
    word: Tensor
    slot: Tensor
    history: Tensor
    last: Tensor
    before: Tensor
    step: Tensor  # its number within the translation
    jumps: Tensor  # [event, slot]: the kind of jump that leads there, or `JUMPS` if there is none
    seen: Tensor  # [event, slot]: whether an earlier word is linked to it


class Examples(NamedTuple):
    source_features: Tensor  # [sentence, slot, feature], padded
    lengths: Tensor
    fertilities: Tensor  # of the source words, one sentence after another
    target_features: Tensor  # [word, feature]
    priors: Tensor  # each target word's log frequency
    rivals: Tensor  # a sample of the target words, which stands for them all in the softmax
    rival_weights: Tensor  # the log of how many words each stands for
    directions: tuple[Events, Events]


class Direction(nn.Module):
    def __init__(self, settings: JointSettings, dropout: nn.Dropout) -> None:
        super().__init__()
        embedding, self._hidden = settings.embedding, settings.hidden
        self.source = nn.Linear(2 * embedding, sum(source_sizes(self._hidden)))
        self.history = nn.Linear(embedding, HISTORY * self._hidden, bias=False)
        self.context = nn.Linear(self._hidden, sum(context_sizes(self._hidden)))
        self.jumps = nn.Embedding(JUMPS + 1, self._hidden)
        self.output = nn.Linear(self._hidden, embedding)
        self.dropout = dropout
        nn.init.normal_(self.jumps.weight, std=0.1)

    def forward(
        self, states: Tensor, words: Tensor, events: Events, lengths: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The log probability of each event's slot, and the vector that predicts its word."""
        now, last, before, keys, revisits = self.source(states).split(
            source_sizes(self._hidden), -1
        )

        def at(slots: Tensor, rows: Tensor) -> Tensor:
            places = events.sentence * states.shape[1] + slots
            return functional.embedding(places, rows.flatten(0, 1))

        histories = self.history(self.dropout(words)).view(-1, self._hidden)
        places = events.history * HISTORY + torch.arange(HISTORY, device=states.device)
        context = functional.embedding_bag(places, histories, mode="sum")
        context = self.dropout((context + at(events.last, last) + at(events.before, before)).relu())
        mixed, query, by_jump, revisit = self.context(context).split(
            context_sizes(self._hidden), -1
        )

        queries = query.new_zeros(len(states), int(events.step.max()) + 1, query.shape[1])
        queries[events.sentence, events.step] = query
        logits = (queries @ keys.mT)[events.sentence, events.step] * KEY_SCALE
        logits = logits + functional.pad(by_jump, (0, 1)).gather(1, events.jumps)
        logits = logits + events.seen * (revisit + revisits[events.sentence, :, 0])
        slots = torch.arange(states.shape[1], device=states.device)
        logits = logits.masked_fill(slots > lengths[events.sentence, None] + 1, _NEVER)

        chosen = events.slot[:, None]
        jump = self.jumps(events.jumps.gather(1, chosen)[:, 0])
        hidden = self.dropout((context + mixed + at(events.slot, now) + jump).relu())
        return logits.log_softmax(1).gather(1, chosen)[:, 0], self.output(hidden)


class Network(nn.Module):
    def __init__(self, rows: tuple[int, int], settings: JointSettings, dropout: float = 0) -> None:
        super().__init__()
        size = settings.embedding
        self.embeddings = nn.ModuleList(nn.EmbeddingBag(each, size, mode="sum") for each in rows)
        for table in self.embeddings.parameters():
            nn.init.normal_(table, std=0.06)
        self.dropout = nn.Dropout(dropout)
        self.layers = TrainedStack(size, size, settings.layers)
        self.fertility = nn.Linear(2 * size, MOST_WORDS + 1)
        self.directions = nn.ModuleList(Direction(settings, self.dropout) for _ in range(2))

    def encode(self, features: Tensor) -> Tensor:
        words = self.embeddings[0](features.flatten(0, 1)).unflatten(0, features.shape[:2])
        return self.layers(words, self.dropout) + words.repeat(1, 1, 2)

    def losses(self, batch: Examples) -> Tensor:
        """Summed over the batch: for words, jumps, fertilities and normalizing."""
        states, words = (
            self.encode(batch.source_features),
            self.embeddings[1](batch.target_features),
        )
        rivals, rival_priors = words[batch.rivals].T, batch.priors[batch.rivals]
        word_loss = jump_loss = normalizing = states.new_zeros(())
        for direction, events in zip(self.directions, batch.directions, strict=True):
            jumps, vectors = direction(states, words, events, batch.lengths)
            vectors, word = vectors[events.word != EDGE], events.word[events.word != EDGE]
            right = (vectors * functional.embedding(word, words)).sum(1) + batch.priors[word]
            wrong = torch.addmm(rival_priors + batch.rival_weights, vectors, rivals)
            wrong.masked_fill_(word[:, None] == batch.rivals, _NEVER)
            log_sums = torch.logaddexp(wrong.logsumexp(1), right)
            word_loss, jump_loss = word_loss + (log_sums - right).sum(), jump_loss - jumps.sum()
            normalizing = normalizing + _NORMALIZING * log_sums.square().sum()
        slots = torch.arange(states.shape[1], device=states.device)
        fertility = self.fertility(states)[(slots > 0) & (slots <= batch.lengths[:, None])]
        fertility_loss = functional.cross_entropy(fertility, batch.fertilities, reduction="sum")
        return torch.stack([word_loss, jump_loss, fertility_loss, normalizing])
