"""Training the contextual preorderer on the signed crossings between its words' links."""

import logging
import math

import numpy as np
import torch
from tqdm import tqdm

from preorder.core.errors import PreorderError
from preorder.core.links import SOURCE
from preorder.core.ragged import Ragged
from preorder.reorder.contextual import ContextualModel
from preorder.reorder.contextual_network import Batch, Network
from preorder.reorder.contextual_words import ABSENT, CAPITALS, WORD, Lexicon
from preorder.reorder.crossings import word_pair_gains
from preorder.reorder.epochs import run_epochs, start_torch
from preorder.reorder.interface import Training
from preorder.reorder.settings import ContextualSettings

log = logging.getLogger(__name__)

_HIDDEN_WORDS = 0.05  # share of tokens known by class and spelling alone, as rare words are
_LOWERCASED = 0.15  # share of sentences, so that text without capitals is reordered as well
_WARM_UP = 0.03  # share of the updates


def train(training: Training, settings: ContextualSettings) -> ContextualModel:
    text, links = training.source.words, training.links
    usable = np.flatnonzero(links.lengths > 1)
    if len(usable) == 0:
        raise PreorderError("too little text to learn word order from: no sentence has two links")
    lengths = text.sentences.lengths
    tokens = int(lengths[usable].sum())
    passes = min(settings.tokens / tokens, settings.max_epochs)
    epochs = math.ceil(passes)
    log.info("%.2f passes over %d tokens", passes, tokens)

    repeated = int((text.lowercase().word_counts() > 1).sum())
    lexicon = Lexicon(training.classes, min(settings.words, repeated))
    features = lexicon.features(text.vocabulary.words)
    device = start_torch(settings.seed, settings.threads, training.gpu)
    network = Network(lexicon.size, settings).to(device)
    optimizer = torch.optim.Adam(network.parameters(), betas=(0.9, 0.99), fused=True)

    def run_epoch(epoch: int) -> float:
        random = np.random.default_rng([settings.seed, epoch])
        sample = random.permutation(usable)[: math.ceil(len(usable) * passes / epochs)]
        batches = _batch_rows(sample, lengths, settings.batch_tokens, random)
        total = torch.zeros((), device=device)
        for index, rows in enumerate(tqdm(batches, mininterval=5, leave=False)):
            done = (epoch + (index + 0.5) / len(batches)) / epochs
            optimizer.param_groups[0]["lr"] = settings.learning_rate * min(
                done / _WARM_UP, 1 - done
            )
            arrays = _examples(text.sentences.take(rows), links.take(rows), features, random)
            batch = Batch(*(torch.from_numpy(array).to(device) for array in arrays))
            loss = network.loss(batch) / settings.batch_tokens
            network.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.layers.parameters(), 1.0)
            optimizer.step()
            total += loss.detach()
        return total.item() / len(batches)

    parameters = run_epochs(network, optimizer, epochs, run_epoch, training.resume)
    if not all(np.isfinite(array).all() for array in parameters.values()):
        raise PreorderError("the contextual preorderer diverged: lower `contextual.learning_rate`")
    return ContextualModel(lexicon, parameters)


def _batch_rows(
    rows: np.ndarray, lengths: np.ndarray, tokens: int, random: np.random.Generator
) -> list[np.ndarray]:
    """Batches of sentences of like length, in a random order."""
    rows = rows[np.argsort(lengths[rows], kind="stable")]
    batches = np.split(rows, np.flatnonzero(np.diff(np.cumsum(lengths[rows]) // tokens)) + 1)
    return [batches[index] for index in random.permutation(len(batches))]


def _examples(
    sentences: Ragged, links: Ragged, features: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The fields of a `Batch`, with some features hidden."""
    count, length = sentences.row_count, sentences.lengths.max()
    padded = np.full((count, length, features.shape[1]), ABSENT, np.int32)
    padded[np.arange(length) < sentences.lengths[:, None]] = features[sentences.values]
    padded[random.random(count) < _LOWERCASED, :, CAPITALS] = ABSENT
    padded[random.random((count, length)) < _HIDDEN_WORDS, WORD] = ABSENT
    gains = word_pair_gains(links, np.full(count, length)).values.reshape(count, length, length)
    linked = np.zeros((count, length), np.float32)
    linked[np.repeat(np.arange(count), links.lengths), links.values[:, SOURCE]] = 1
    return padded, gains, linked
