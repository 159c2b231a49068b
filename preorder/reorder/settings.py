"""Settings of the preorderers."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from preorder.core.settings import OneOrMore, Settings

Tags = Literal["universal", "fine", "classes"]
FeatureSet = Literal["extended", "paper"]
Layers = PositiveInt | Literal["half"]


class SampleSettings(Settings):
    features: FeatureSet = "extended"
    """`paper` is de Gispert et al.'s 18 features, where each value of each has its own embedding.
    `extended` has 37, and those of a kind share their embeddings."""
    words: int = Field(5000, ge=1, le=30_000)
    """How many of the most frequent words are features. The others are known by their class."""
    limit: int = Field(5_000_000, ge=1)
    """About the most sibling pairs to learn from. A larger corpus is sampled evenly."""
    max_weight: int = Field(8, ge=1)
    """A pair counts once for each crossing at stake, up to this many times."""


class NeuralSettings(Settings):
    samples: SampleSettings = SampleSettings()
    embedding: int = Field(50, ge=1)
    """The size of each feature's embedding."""
    hidden: tuple[PositiveInt, PositiveInt] = (100, 50)
    """The sizes of the two ReLU layers."""
    optimizer: Literal["adam", "sgd"] = "adam"
    """Adam's rate falls linearly to 0, and SGD's is constant. De Gispert et al.'s schedule is
    `{optimizer: sgd, learning_rate: 1, batch_size: 64, epochs: 20}`."""
    learning_rate: float = Field(0.003, gt=0)
    """The first step size."""
    batch_size: int = Field(512, ge=1)
    """Sibling pairs in each update."""
    epochs: PositiveInt | None = None
    """Passes over the samples. By default one, or up to three where that reads a million. More
    passes fit the noise of the links."""
    seed: int = Field(1, ge=0)
    """Seeds the first weights and the order of samples."""
    threads: int = Field(1, ge=1)
    """Threads for training's matrix products, which helps only with wide layers. Their sums depend
    on the number, so it is part of the model."""


class LinearSettings(Settings):
    samples: SampleSettings = SampleSettings()
    fitted_pairs: int = Field(400_000, ge=1, le=10_000_000)
    """The most sibling pairs that LIBLINEAR holds, at about 3 kB each. They are drawn from the
    samples and weighted to stand for them all."""
    min_count: int = Field(5, ge=1)
    """A conjunction of features must occur in this many of those pairs."""
    cost: float = Field(0.15, gt=0)
    """LIBLINEAR's C. A lower cost of errors leaves fewer conjunctions with a weight."""
    tolerance: float = Field(0.005, gt=0)
    """LIBLINEAR's stopping tolerance."""
    seed: int = Field(1, ge=0, lt=2**32)
    """Seeds the drawing of pairs and LIBLINEAR's order of features."""


class RulesSettings(Settings):
    sentences: int = Field(150_000, ge=1)
    """The most sentence pairs to learn from. A larger corpus is sampled at random."""
    rounds: int = Field(30, ge=1)
    """How many times to propose rules, and to keep and apply those that help."""
    sample: int = Field(15_000, ge=1)
    """The sentences that a round proposes rules from. They are judged on all the sentences."""
    templates: int = Field(150, ge=1)
    """How many random choices of a window's width and of what to ask about it a round tries."""
    proposals: int = Field(1000, ge=1)
    """The most rules that a round judges."""
    window: int = Field(4, ge=2, le=4)
    """The most adjacent children that a rule permutes."""
    conditions: int = Field(5, ge=1, le=18)
    """The most tags and labels that a rule asks about."""
    help_ratio: float = Field(1.5, ge=1)
    """A rule must help this many times as many sentences as it hurts."""
    min_helped: int = Field(10, ge=1)
    """A rule must help this many sentences."""
    seed: int = Field(1, ge=0)
    """Seeds the samples and the templates."""


class ContextualSettings(Settings):
    tokens: int = Field(8_000_000, ge=1)
    """How many tokens training reads in all, which sets its time. A larger corpus is sampled at
    random, and a smaller one is read several times."""
    max_epochs: int = Field(4, ge=1)
    """The most passes over a small corpus."""
    dropout: float = Field(0.2, ge=0, lt=1)
    """The share of words and units that training hides, if it makes more than two passes."""
    words: int = Field(10_000, ge=0)
    """How many of the most frequent words have an embedding of their own. The others are known by
    their class and spelling."""
    embedding: int = Field(64, ge=1, le=1024)
    """The size of a word's embedding."""
    hidden: int = Field(64, ge=1, le=512)
    """The size of each direction of an LSTM layer."""
    layers: int = Field(2, ge=1)
    """How many bidirectional LSTM layers read the sentence."""
    learning_rate: float = Field(0.006, gt=0)
    """The largest step size. It falls linearly to 0."""
    batch_tokens: int = Field(2000, ge=1)
    """The most tokens in each update. A small corpus gets fewer."""
    seed: int = Field(1, ge=0)
    """Seeds the first weights and the order of sentences."""
    threads: int = Field(1, ge=1)
    """Threads for training. PyTorch's sums depend on their number, so it is part of the model."""


class StudentSettings(ContextualSettings):
    tokens: int = Field(8_000_000, ge=1)
    """How many tokens training reads in all. The teacher judges as many at most."""
    max_epochs: int = Field(6, ge=1)
    """The most passes over a small text."""
    dropout: float = Field(0.1, ge=0, lt=1)
    """The share of words and units that training hides, if it makes more than three passes."""
    embedding: int = Field(128, ge=1, le=1024)
    """The size of a word's embedding."""
    hidden: int = Field(128, ge=1, le=512)
    """The size of each direction of an LSTM layer."""
    learning_rate: float = Field(0.004, gt=0)
    """The largest step size. It falls linearly to 0."""


class TeacherSettings(Settings):
    tokens: int = Field(2_400_000, ge=1)
    """How many of its pieces the encoder is fine-tuned on, which sets the time. A larger corpus is
    sampled at random, and a smaller one is read several times."""
    max_epochs: int = Field(2, ge=1)
    """The most passes over a small corpus."""
    learning_rate: float = Field(0.0003, gt=0)
    """The encoder's largest step size. One of BERT-base's size needs about a fifth of this."""
    batch_tokens: int = Field(1700, ge=1)
    """The most pieces in each update. A small corpus gets fewer."""
    seed: int = Field(1, ge=0)
    """Seeds the new layers' first weights and the order of sentences."""
    threads: int = Field(1, ge=1)
    """Threads for training. PyTorch's sums depend on their number, so it is part of the model."""


class EncoderSettings(TeacherSettings):
    teach: bool = False
    """In the last round, fine-tune a [pretrained encoder](best.md#the-pretrained-encoder) on the
    links, and have `contextual`'s network learn from that. `best` does. Other preorderers ignore
    it."""
    model: str | None = None
    """A name on the Hugging Face hub, or a folder. By default
    `sentence-transformers/all-MiniLM-L6-v2` for an English source, and
    `sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2` for any other."""
    revision: str | None = None
    """A branch, tag or commit on the hub. By default, `main` as it is at the first download."""
    layers: Layers = "half"
    """How many of the encoder's layers are kept, from the bottom. The teacher's time is about in
    proportion. A number above the encoder's own keeps them all."""
    text: Annotated[list[str], OneOrMore] = []
    """Files of more source text, a sentence a line, on which the student learns too. Text like
    that which you will translate is best. Dev and test sentences are left out."""
    student: StudentSettings = StudentSettings()


class PatternSettings(Settings):
    max_length: int = Field(5, ge=2, le=10)
    """The most tokens in a pattern."""
    max_difference: int = Field(3, ge=0)
    """The most by which the target words that an occurrence spans may outnumber its own, or be
    outnumbered."""
    min_count: PositiveInt | None = None
    """How often a pattern must occur. By default 1,000 times in 1.28 million pairs, and in
    proportion, but at least twice."""
    min_share: float = Field(0.2, ge=0, le=1)
    """The share of its tags' occurrences that must be reordered so."""
    inner: bool = True
    """Whether a crossing that lies within a wider one gives a pattern too."""
    lexicalized: int = Field(0, ge=0, le=10_000)
    """Add patterns in which this many of the most frequent words stand in place of their tags."""
    sentences: int = Field(500_000, ge=1)
    """The most sentence pairs to learn from. A larger corpus is sampled evenly."""


class LatticeSettings(Settings):
    draws: int = Field(32, ge=1, le=1000)
    """How many orders of a sentence are drawn. The first is the preorderer's best."""
    temperature: float = Field(1.0, gt=0, le=100)
    """The scale of the noise that they are drawn with. At 1, two parts swap as often as the model
    expects."""
    arcs_per_word: float = Field(6, ge=1, le=100)
    """The most arcs in a sentence's lattice, for each of its words. Fewer are faster and translate
    worse; more gain nothing."""


class GraphSettings(Settings):
    """What a system's graphs hold besides one order, patterns apart."""

    lattice: LatticeSettings | None = None
    tags: Tags | None = None
