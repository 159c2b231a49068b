"""Settings of the joint model."""

from pydantic import Field

from preorder.core.settings import Settings


class JointSettings(Settings):
    rescore: bool = False
    """Train a [joint model](best.md#the-joint-model), and rescore each sentence's best translations
    with it. `best` does."""
    tokens: int = Field(13_000_000, ge=1)
    """How many source tokens training reads in all, which sets its time. A larger corpus is
    sampled evenly, and a smaller one is read several times."""
    max_epochs: int = Field(6, ge=1)
    """The most passes over a small corpus."""
    dropout: float = Field(0.2, ge=0, lt=1)
    """The share of units that training hides, if it makes six passes or more. With fewer it hides
    fewer, and with three or under, none."""
    words: int = Field(16_000, ge=0)
    """How many of each side's most frequent words have an embedding of their own. The others are
    known by their class and spelling."""
    embedding: int = Field(128, ge=1, le=512)
    """The size of a word's embedding, and of each direction of an LSTM layer."""
    layers: int = Field(2, ge=1, le=8)
    """How many bidirectional LSTM layers read the source."""
    hidden: int = Field(256, ge=1, le=1024)
    """The size of the two layers that predict a target word."""
    learning_rate: float = Field(0.003, gt=0)
    """The largest step size."""
    batch_tokens: int = Field(1500, ge=1)
    """The most source tokens in each update. A small corpus gets fewer."""
    seed: int = Field(1, ge=0)
    """Seeds the first weights and the order of sentences."""
    threads: int = Field(1, ge=1)
    """Threads for training. PyTorch's sums depend on their number, so it is part of the model."""
