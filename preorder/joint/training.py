"""Training the joint model."""

import logging
import math

import numpy as np
import torch
from tqdm import tqdm

from preorder.core.checkpoints import Resume, from_scratch
from preorder.core.errors import PreorderError
from preorder.core.parallel import chunks
from preorder.joint.examples import Arrays, Corpus
from preorder.joint.model import JointModel
from preorder.joint.network import Events, Examples, Network
from preorder.joint.settings import JointSettings
from preorder.joint.words import row_count
from preorder.networks.epochs import batch_rows, batch_size, run_epochs, start_torch

log = logging.getLogger(__name__)

_TOKENS_PER_CHECKPOINT = 2_000_000
_WARM_UP, _COOL_DOWN = 0.03, 0.7  # shares of the updates
_EMBEDDING_RATE = 3  # times the others' rate, since few updates reach any one row
_HIDDEN_WORDS = 0.03  # the least share of source tokens known by class and spelling alone
_SAFE_PASSES = 3  # after more than these, the network starts to learn a corpus by heart


def train(
    corpus: Corpus, settings: JointSettings, gpu: bool = False, resume: Resume = from_scratch
) -> JointModel:
    lengths = corpus.source.sentences.lengths
    passes = min(settings.tokens / lengths.sum(), settings.max_epochs)
    log.info("%.2f passes over %d tokens", passes, lengths.sum())
    size = batch_size(passes * lengths.sum(), settings.batch_tokens)
    random = np.random.default_rng(settings.seed)
    batches = [
        rows
        for _ in range(math.ceil(passes))
        for rows in batch_rows(random.permutation(len(lengths)), lengths, size, random)
    ]
    batches = batches[: math.ceil(len(batches) * passes / math.ceil(passes))]

    device = start_torch(settings.seed, settings.threads, gpu)
    dropout = settings.dropout * np.clip(passes / _SAFE_PASSES - 1, 0, 1)
    source_rows, target_rows = map(row_count, corpus.word_features)
    network = Network((source_rows, target_rows), settings, dropout).to(device)
    others = [each for name, each in network.named_parameters() if "embeddings" not in name]
    groups = [{"params": list(network.embeddings.parameters())}, {"params": others}]
    optimizer = torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)
    stints = chunks(len(batches), max(_TOKENS_PER_CHECKPOINT // size, 1))

    def run_stint(number: int) -> float:
        random, total = np.random.default_rng([settings.seed, number]), torch.zeros(4)
        for index in tqdm(stints[number], mininterval=5, leave=False):
            done = (index + 0.5) / len(batches)
            rate = settings.learning_rate * min(done / _WARM_UP, 1, (1 - done) / _COOL_DOWN)
            for group, factor in zip(optimizer.param_groups, (_EMBEDDING_RATE, 1), strict=True):
                group["lr"] = factor * rate
            arrays = corpus.examples(batches[index], max(dropout / 2, _HIDDEN_WORDS), random)
            losses = network.losses(as_tensors(*arrays, device)) / size
            optimizer.zero_grad()
            losses.sum().backward()
            optimizer.step()
            total += losses.detach().cpu() / len(stints[number])
        log.info("for a source token: words %.3f, jumps %.3f, fertility %.3f", *total[:3])
        return total.sum().item()

    parameters = run_epochs(network, optimizer, len(stints), run_stint, resume)
    if not all(np.isfinite(array).all() for array in parameters.values()):
        raise PreorderError("the joint model diverged: lower `joint.learning_rate`")
    return JointModel.of(corpus.word_features, corpus.priors, parameters)


def as_tensors(shared: Arrays, directions: list[Arrays], device: torch.device) -> Examples:
    def moved(arrays: Arrays) -> dict[str, torch.Tensor]:
        return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}

    forward, backward = (Events(**moved(each)) for each in directions)
    return Examples(**moved(shared), directions=(forward, backward))
