"""Where a system's stored parts are: among the workflow's steps, or in a model folder."""

from pathlib import Path

from preorder.core.settings import Settings
from preorder.decode.settings import PENALTIES
from preorder.reorder.settings import GraphSettings

LANGUAGE_MODEL = "language_model"
TUPLES, TARGET_TAGS, SOURCE_TAGS = NAMED_NGRAMS = ("tuples", "target_tags", "source_tags")


class ReorderingParts(Settings):
    """All that takes a line to the decoder's input."""

    text: Path
    """The prepared corpus's text processor."""
    name: str | None = None
    """Which preorderer, if any."""
    preorderer: Path | None = None
    """Its folder."""
    parser: Path | None = None
    """A parser folder, for a system that reads trees or their tags."""
    graph: GraphSettings = GraphSettings()
    classes: Path | None = None
    """The source's word classes, if they are its tags."""
    patterns: Path | None = None
    """Reordering patterns, from `extract-patterns`."""


class ScoringParts(Settings):
    """All that the decoder reads."""

    table: Path
    """The phrase table."""
    ngrams: dict[str, Path]
    """Each n-gram model by the name of its feature. One must be `language_model`."""
    guesser: Path | None = None
    """What `train-guesser` learnt from the table. Without it, unknown words are copied."""
    joint: Path | None = None
    """The neural joint model, which rescores n-best lists."""
    rescored: tuple[str, ...] = ()
    """Those of them that only rescore n-best lists."""
    features: tuple[str, ...] = PENALTIES
    """The stateless features."""
    branches: bool = False
    """Whether the input is a graph of several orders, whose paths are scored."""


def ngram_folder(name: str) -> str:
    """What an n-gram model's folder is called inside a model."""
    if name == LANGUAGE_MODEL:
        return "lm"
    return name if name in NAMED_NGRAMS else f"lm-{name}"
