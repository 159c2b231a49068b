"""Settings of the source side's parser."""

from typing import Literal

from pydantic import Field

from preorder.core.settings import Settings


class TrainingSettings(Settings):
    """How a compact parser is trained from a treebank."""

    tagger_epochs: int = Field(30, ge=1, le=1000)
    """Passes over the treebank for the tagger."""
    parser_epochs: int = Field(60, ge=1, le=1000)
    """Passes over the treebank for the parser."""
    hidden_size: int = Field(96, ge=8, le=512)
    """Units in each direction of an LSTM layer. Parsing time grows with its square."""
    layers: int = Field(3, ge=1, le=6)
    """LSTM layers of the parser. The tagger has one."""
    threads: int = Field(2, ge=1, le=64)
    """PyTorch's threads. The weights depend on this number, so it does not follow the job's."""
    seed: int = Field(1, ge=0, lt=2**32)
    """Seed of the first weights, the batches and dropout."""


class ParserSettings(Settings):
    """Which dependency parser reads the source side."""

    backend: Literal["stanza", "spacy"] = "stanza"
    """The parsing library. spaCy is an extra."""
    model: str | None = Field(None, min_length=1)
    """`compact` for the English model in this package, a Stanza package or spaCy model by name, or
    the path of a parser folder. Leave it out for Stanza's pretrained model of the language."""
    treebank: str | None = Field(None, min_length=1)
    """Train a compact parser from this CoNLL-U file. A stem such as `ud/en` means
    `ud/en-train.conllu`, compressed or not, and `ud/en-dev.conllu` to report accuracy on."""
    training: TrainingSettings = TrainingSettings()
    """Used only with `treebank`."""
