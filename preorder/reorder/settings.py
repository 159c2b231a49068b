"""Settings of the preorderers."""

from typing import Literal

from pydantic import Field

from preorder.core.settings import Settings


class ClassSettings(Settings):
    count: int = Field(50, ge=2, le=1000)
    """How many word classes to induce."""
    iterations: int = Field(10, ge=1)
    """The most passes of the exchange algorithm."""


class SampleSettings(Settings):
    words: int = Field(5000, ge=1, le=30_000)
    """How many of the most frequent words are features. The others are known by their class."""
    limit: int = Field(2_000_000, ge=1)
    """About the most sibling pairs to learn from. A larger corpus is sampled evenly."""
    max_weight: int = Field(8, ge=1)
    """A pair counts once for each crossing at stake, up to this many times."""


class NeuralSettings(Settings):
    samples: SampleSettings = SampleSettings()
    embedding: int = Field(50, ge=1)
    """The size of each feature's embedding."""
    hidden: tuple[int, int] = (100, 50)
    """The sizes of the two ReLU layers."""
    optimizer: Literal["adam", "sgd"] = "adam"
    """Adam's rate falls linearly to 0, and SGD's is constant. De Gispert et al.'s schedule is
    `{optimizer: sgd, learning_rate: 1, batch_size: 64, epochs: 20}`."""
    learning_rate: float = Field(0.003, gt=0)
    """The first step size."""
    batch_size: int = Field(512, ge=1)
    """Sibling pairs in each update."""
    epochs: int = Field(2, ge=1)
    """Passes over the samples."""
    seed: int = Field(1, ge=0)
    """Seeds the first weights and the order of samples."""
    threads: int = Field(1, ge=1)
    """Threads for training. PyTorch's sums depend on their number, so it is part of the model."""
