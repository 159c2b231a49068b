"""Training the contextual preorderer on the signed crossings between its words' links."""

import logging
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tqdm import tqdm

from preorder.classes.features import ABSENT, CAPITALS, WORD, WordFeatures
from preorder.core.errors import PreorderError
from preorder.core.links import SOURCE
from preorder.core.ragged import Ragged
from preorder.networks.epochs import batch_rows, batch_size, run_epochs, start_torch
from preorder.reorder.contextual.model import ContextualModel, load
from preorder.reorder.contextual.network import Network, PaddedSentences
from preorder.reorder.crossings import count_crossings, word_pair_gains
from preorder.reorder.interface import Training
from preorder.reorder.settings import ContextualSettings

log = logging.getLogger(__name__)

_HIDDEN_WORDS = 0.05  # the least share of tokens known by class and spelling alone, like rare words
_LOWERCASED = 0.15  # share of sentences, so that text without capitals is reordered as well
_WARM_UP = 0.03  # share of the updates
_SAFE_PASSES = 2  # after more than these, the network starts to learn a corpus by heart
# Where fewer link pairs than this cross, a bounded loss takes every swap for a wrong link.
_RARE_SWAPS, _JUDGED_PAIRS = 0.08, 100_000


class _Schedule(NamedTuple):
    epochs: int
    sentences: int  # in each epoch
    batch_tokens: int
    may_overfit: bool

    @staticmethod
    def fit(lengths: np.ndarray, settings: ContextualSettings) -> "_Schedule":
        tokens = int(lengths.sum())
        passes = min(settings.tokens / tokens, settings.max_epochs)
        log.info("%.2f passes over %d tokens", passes, tokens)
        epochs = math.ceil(passes)
        return _Schedule(
            epochs,
            math.ceil(len(lengths) * passes / epochs),
            batch_size(passes * tokens, settings.batch_tokens),
            passes > _SAFE_PASSES,
        )


def train(training: Training, settings: ContextualSettings) -> ContextualModel:
    text, links = training.source.words, training.links
    usable, lengths = np.flatnonzero(links.lengths > 1), text.sentences.lengths
    if len(usable) == 0:
        raise PreorderError("too little text to learn word order from: no sentence has two links")
    schedule = _Schedule.fit(lengths[usable], settings)

    judged = usable[:: 1 + len(usable) // _JUDGED_PAIRS]
    crossing, parallel = count_crossings(
        links.take(judged), text.sentences.take(judged).positions()
    )
    bounded = crossing > _RARE_SWAPS * (crossing + parallel)

    word_features = WordFeatures.of(text, training.clustering, settings.words, least_count=2)
    features = word_features.features(text.vocabulary.words)
    device = start_torch(settings.seed, settings.threads, training.gpu)
    dropout = settings.dropout if schedule.may_overfit else 0
    network = Network(word_features.size, settings, dropout).to(device)
    previous = None if schedule.may_overfit else training.previous
    if previous:
        _start_from(previous, network)
    optimizer = torch.optim.Adam(network.parameters(), betas=(0.9, 0.99), fused=True)

    def run_epoch(epoch: int) -> float:
        random = np.random.default_rng([settings.seed, epoch, bool(previous)])
        sample = random.permutation(usable)[: schedule.sentences]
        batches = batch_rows(sample, lengths, schedule.batch_tokens, random)
        total = torch.zeros((), device=device)
        for index, rows in enumerate(tqdm(batches, mininterval=5, leave=False)):
            done = (epoch + (index + 0.5) / len(batches)) / schedule.epochs
            share_of_rate = min(done / _WARM_UP, 1 - done)
            optimizer.param_groups[0]["lr"] = settings.learning_rate * share_of_rate
            arrays = _examples(text.sentences.take(rows), links.take(rows), features)
            _hide_features(arrays[0], max(dropout, _HIDDEN_WORDS), random)
            batch = PaddedSentences(*(torch.from_numpy(array).to(device) for array in arrays))
            loss = network.loss(batch, bounded) / schedule.batch_tokens
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.layers.parameters(), 1.0)
            optimizer.step()
            total += loss.detach()
        return total.item() / len(batches)

    parameters = run_epochs(network, optimizer, schedule.epochs, run_epoch, training.resume)
    if not all(np.isfinite(array).all() for array in parameters.values()):
        raise PreorderError("the contextual preorderer diverged: lower `contextual.learning_rate`")
    return ContextualModel(word_features, parameters)


def _start_from(path: Path, network: Network) -> None:
    weights = {name: torch.tensor(array) for name, array in load(path).parameters.items()}
    try:
        network.load_state_dict(weights)
    except RuntimeError as error:
        raise PreorderError(
            f"{path} was trained with other sizes or on another text: leave out --previous"
        ) from error


def _examples(
    sentences: Ragged, links: Ragged, features: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The fields of a `PaddedSentences`."""
    count, length = sentences.row_count, sentences.lengths.max()
    padded = np.full((count, length, features.shape[1]), ABSENT, np.int32)
    padded[np.arange(length) < sentences.lengths[:, None]] = features[sentences.values]
    gains = word_pair_gains(links, np.full(count, length)).values.reshape(count, length, length)
    linked = np.zeros((count, length), np.float32)
    linked[np.repeat(np.arange(count), links.lengths), links.values[:, SOURCE]] = 1
    return padded, gains, linked


def _hide_features(features: np.ndarray, word_share: float, random: np.random.Generator) -> None:
    features[random.random(len(features)) < _LOWERCASED, :, CAPITALS] = ABSENT
    features[random.random(features.shape[:2]) < word_share, WORD] = ABSENT
