"""Training a network with Adam on batches of sentences, for a set number of tokens."""

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from preorder.core.checkpoints import Arrays, Resume
from preorder.core.errors import PreorderError
from preorder.core.parallel import chunks
from preorder.networks.epochs import run_epochs

log = logging.getLogger(__name__)

_FEWEST_UPDATES, _SMALLEST_BATCH = 1500, 400  # so a small corpus gets smaller batches
_WARM_UP = 0.03  # share of the updates


class Budget(Protocol):
    """The settings that every such network has."""

    @property
    def tokens(self) -> int: ...
    @property
    def max_epochs(self) -> int: ...
    @property
    def batch_tokens(self) -> int: ...


class Recipe(NamedTuple):
    section: str  # of the config, for messages
    rates: Sequence[tuple[Iterable[nn.Parameter], float]]  # the largest, for each group
    clipped: Iterable[nn.Parameter] = ()  # their gradient's length is kept within 1
    cool_down: float = 1  # the share of the updates in which the rates fall to 0
    memory: float = 0.99  # Adam's second beta
    tokens_per_checkpoint: int = 2_000_000


class Schedule(NamedTuple):
    batches: list[np.ndarray]  # the rows of each update
    batch_tokens: int
    passes: float
    seed: tuple[int, ...]

    @staticmethod
    def of(rows: np.ndarray, lengths: np.ndarray, budget: Budget, *seed: int) -> Schedule:
        """`lengths` are those of all the sentences, of which training reads these rows."""
        tokens = int(lengths[rows].sum())
        passes = min(budget.tokens / tokens, budget.max_epochs)
        log.info("%.2f passes over %d tokens", passes, tokens)
        size = max(int(passes * tokens / _FEWEST_UPDATES), _SMALLEST_BATCH)
        size, random = min(size, budget.batch_tokens), np.random.default_rng(seed)
        batches: list[np.ndarray] = []
        for number in range(math.ceil(passes)):
            sample = random.permutation(rows)[: math.ceil(len(rows) * (passes - number))]
            groups = like_lengths(sample, lengths, size)
            batches += (groups[index] for index in random.permutation(len(groups)))
        return Schedule(batches, size, passes, seed)

    def run(
        self,
        network: nn.Module,
        loss_of: Callable[[np.ndarray, np.random.Generator], Tensor],
        recipe: Recipe,
        resume: Resume,
    ) -> Arrays:
        """`loss_of` gives the sum over some rows. Returns the parameters that were trained."""
        groups = [{"params": list(parameters)} for parameters, _ in recipe.rates]
        optimizer = torch.optim.Adam(groups, betas=(0.9, recipe.memory), fused=True)
        count, clipped = len(self.batches), list(recipe.clipped)
        most = max(recipe.tokens_per_checkpoint // self.batch_tokens, 1)
        stints = chunks(count, min(most, math.ceil(count / math.ceil(self.passes))))

        def run_stint(number: int) -> float:
            random, losses = np.random.default_rng([*self.seed, number + 1]), []
            for index in tqdm(stints[number], mininterval=5, leave=False):
                done = (index + 0.5) / count
                share = min(done / _WARM_UP, 1, (1 - done) / recipe.cool_down)
                for group, (_, rate) in zip(optimizer.param_groups, recipe.rates, strict=True):
                    group["lr"] = share * rate
                loss = loss_of(self.batches[index], random) / self.batch_tokens
                optimizer.zero_grad()
                loss.backward()
                if clipped:
                    nn.utils.clip_grad_norm_(clipped, 1.0)
                optimizer.step()
                losses.append(loss.detach())
            if not math.isfinite(mean := torch.stack(losses).mean().item()):
                raise PreorderError(f"training diverged: lower `{recipe.section}.learning_rate`")
            return mean

        return run_epochs(network, optimizer, len(stints), run_stint, resume)


def like_lengths(rows: np.ndarray, lengths: np.ndarray, tokens: int) -> list[np.ndarray]:
    """Batches of about this many tokens, from the shortest sentences to the longest."""
    rows = rows[np.argsort(lengths[rows], kind="stable")]
    return np.split(rows, np.flatnonzero(np.diff(np.cumsum(lengths[rows]) // tokens)) + 1)
