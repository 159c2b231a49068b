"""What a preorderer is given, and what it must do."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from preorder.classes.model import WordClasses
from preorder.core.checkpoints import Resume, from_scratch
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.core.trees import Trees


@dataclass(frozen=True)
class Source:
    """Source sentences, with their trees if the preorderer needs them."""

    words: Text
    trees: Trees | None = None

    def __len__(self) -> int:
        return len(self.words)

    def take(self, rows: np.ndarray | range) -> Source:
        return Source(self.words.take(rows), None if self.trees is None else self.trees.take(rows))

    @property
    def parsed(self) -> Trees:
        assert self.trees is not None, "this preorderer needs trees"
        return self.trees


@dataclass(frozen=True)
class Training:
    """What a preorderer's `train(training, settings)` learns from."""

    source: Source
    links: Ragged
    classes: WordClasses | None = None
    threads: int = 1  # must not show in the result
    gpu: bool = False
    resume: Resume = from_scratch
    previous: Path | None = None  # the last round's preorderer, which training may go on from

    @property
    def clustering(self) -> WordClasses:
        assert self.classes is not None, "this preorderer needs word classes"
        return self.classes


class Preorderer(Protocol):
    def orders(self, source: Source, threads: int = 1) -> Ragged:
        """Each sentence's positions in their new order, whatever its neighbours and the threads."""

    def swap_probabilities(self, sentence: Source) -> np.ndarray | None:
        """For words i < j of a single sentence, the chance that they swap, if it has any."""

    def save(self, path: Path) -> None:
        """Store it for its module's `load(path)`."""


class Draws(NamedTuple):
    orders: np.ndarray  # int32 [draw, word]: each row is the values of the sentences' orders
    gains: Ragged  # what an order scores for inverting two words, as in `word_pair_gains`


class Sampler(Protocol):
    """A preorderer that can make lattices."""

    def draw_orders(self, source: Source, noise: np.ndarray) -> Draws:
        """The best orders for each row of noise, whose columns go round a sentence's choices."""
