"""The settings of a language pair. `docs/config.md` is made from these."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from preorder.align.settings import AlignerSettings, Heuristic
from preorder.classes.settings import ClassSettings
from preorder.config.presets import NgramModel
from preorder.core.settings import BLOCK_WORDS, OneOrMore, Settings, as_list
from preorder.corpus.settings import CleaningSettings, Corpus, TextSettings
from preorder.decode.settings import (
    BUILT_IN_FEATURES,
    FEATURE_NAME,
    PENALTIES,
    DistortionLimit,
    StackSize,
)
from preorder.decode.stateless.registry import STATELESS
from preorder.evaluate.settings import EvaluationSettings
from preorder.joint.settings import JointSettings
from preorder.lm.settings import MAX_ORDER, LanguageModelSettings, Thresholds
from preorder.phrases.settings import PhraseSettings
from preorder.reorder.settings import (
    ContextualSettings,
    EncoderSettings,
    LatticeSettings,
    LinearSettings,
    NeuralSettings,
    PatternSettings,
    RulesSettings,
    Tags,
)
from preorder.syntax.settings import ParserSettings
from preorder.tune.settings import TunerSettings

NAME = r"[^\W_][\w.+-]*"  # of a pair, system or test set, which becomes a folder's name


def _distinct(values: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


def as_name(value: Any) -> Any:
    """YAML reads the Norwegian code `no` as false, and a name such as 2014 as a number."""
    if value is False:
        return "no"
    return str(value) if type(value) in (int, float) else value


def _named_sets(value: Any) -> Any:
    one_corpus = not isinstance(value, dict) or (
        value.keys() & {"path", "url", "wheels", "holdout"}
        and value.keys() <= Corpus.model_fields.keys()
    )
    return {"test": value} if one_corpus else {as_name(name): each for name, each in value.items()}


def named_systems(value: Any) -> Any:
    """A list of names stands for those systems with no overrides."""
    if not isinstance(value, dict):
        names = as_list(value)
        if any(isinstance(name, dict | list) for name in names):
            raise ValueError("give a list of names, or a mapping with no `-` before its names")
        value = dict.fromkeys(names)
    return {as_name(name): {} if entry is None else entry for name, entry in value.items()}


def _named_outputs(value: Any) -> Any:
    if isinstance(value, dict):
        return {as_name(name): file for name, file in value.items()}
    return {"test": value}


Distinct = AfterValidator(_distinct)
Language = Annotated[str, BeforeValidator(as_name)]
Name = Annotated[str, Field(pattern=f"^{NAME}$"), BeforeValidator(as_name)]


class AlignmentSettings(AlignerSettings):
    symmetrization: Heuristic = "grow-diag-final-and"
    """How the two directions are merged for phrase extraction. `union` gives fewer phrases, and
    translates worse."""


class PreorderingSettings(Settings):
    rounds: int = Field(2, ge=1, le=10)
    """How many times to train the preorderer, preorder the corpus and align it again. The second
    round learns from better links, and gains a little."""
    first_diagonal: bool = False
    """With fast_align's model, whether the first round too learns from an alignment with the
    diagonal prior, which hides the very reorderings that are to be learnt."""
    symmetrization: Heuristic = "intersect"
    """How the two directions are merged for the preorderer to learn from."""


class DecodingSettings(Settings):
    distortion_limits: dict[
        Name, Annotated[list[DistortionLimit], OneOrMore, Distinct, Field(min_length=1)]
    ] = {}
    """For each system, the limits to tune and test at, as in `{baseline: [10, 3]}`; inside a
    system, just the list. The first is its model's default. A system that is not named has those of
    its base: 10 for `baseline`, 3 with a preorderer and 0 for `ngram`. A graph can only have 0."""
    stack_sizes: Annotated[list[StackSize], OneOrMore, Distinct, Field(min_length=1)] = [50]
    """The stack sizes to test at. The first is the models' default."""
    table_limit: int = Field(20, ge=0)
    """Translations tried for each source phrase. 0 tries them all."""


class NgramSettings(Settings):
    models: dict[Name, Annotated[list[NgramModel], OneOrMore, Distinct]] = {}
    """For each system, its n-gram models besides the language model, in place of its
    [preset's](graphs.md#systems), as in `{neural: [tuples, target_tags]}`; inside a system, just
    the list."""
    tuple_order: int = Field(4, ge=1, le=MAX_ORDER)
    """The order of the tuple model."""
    target_tag_order: int = Field(5, ge=1, le=MAX_ORDER)
    """The order of the target-tag model."""
    target_tag_prune: Thresholds | None = None
    """Its thresholds, as for `lm.prune`."""
    source_tag_order: int = Field(5, ge=1, le=MAX_ORDER)
    """The order of the reordered-source-tag model."""


class FurtherLanguageModel(LanguageModelSettings):
    text: Annotated[list[str], OneOrMore] = []
    """Files of target text to learn from, a sentence a line, in place of the training corpus's
    target side. Dev and test sentences are left out."""
    classes: int | None = Field(None, ge=2, le=1000)
    """Group the text's words into this many classes, and model those."""
    rescore: bool = False
    """Leave it out of the search, and rescore each sentence's 100 best translations with it."""

    @model_validator(mode="after")
    def _arpa_stands_alone(self) -> Self:
        if self.arpa and (self.text or self.classes):
            raise ValueError("`arpa` is used as it is, so `text` and `classes` would be ignored")
        return self


def _further_models(value: Any) -> Any:
    """`off` removes one that an outer level of the config gives."""
    if not isinstance(value, dict):
        return value
    for name in value:
        if not re.fullmatch(FEATURE_NAME, name if isinstance(name, str) else ""):
            raise ValueError(
                f"rename {name!r}: start with a-z, and go on with a-z, 0-9, `-` or `_`"
            )
        if name in (*BUILT_IN_FEATURES, *STATELESS):
            raise ValueError(f"another feature is named `{name}`: rename it")
    return {name: entry for name, entry in value.items() if entry is not False}


def _stateless(names: list[str]) -> list[str]:
    if unknown := [name for name in names if name not in STATELESS]:
        raise ValueError(f"there is no feature {unknown[0]!r}: choose from {', '.join(STATELESS)}")
    return [name for name in STATELESS if name in names]


class TuningSettings(TunerSettings):
    runs: int = Field(1, ge=1, le=100)
    """Independent runs from flat weights. Scores are their mean; a model keeps the best on dev."""
    stack_size: StackSize = 50
    """The stack size while tuning. The weights serve every stack size."""


class SystemSettings(Settings):
    """What a pair sets for all its systems, and each system may override."""

    monolingual: Annotated[list[str], OneOrMore] = []
    """Files of more target text for the language model, a sentence a line. Each gets a weight of
    its own, as each training corpus does."""
    language_models: Annotated[
        dict[str, FurtherLanguageModel], BeforeValidator(_further_models)
    ] = {}
    """[Further language models and class models](graphs.md#further-language-models), each tuned
    under its name: `{news: {text: data/news.ja, order: 4}, wide: {classes: 200, order: 7}}`."""
    features: Annotated[list[str], OneOrMore, AfterValidator(_stateless)] = list(PENALTIES)
    """The [features of a phrase pair alone](architecture.md#a-stateless-feature) to use, besides
    the table's scores."""
    memory: bool = True
    """Give the model a [memory](memory.md) of the training pairs, and have near matches guide it.
    Scores use neither."""
    unknown_words: Literal["guess", "copy"] = "guess"
    """Whether a word that the table lacks is [guessed](unknown-words.md) from its stem, its parts
    or its letters, where the corpus shows that such words are not kept as they are."""
    links: str | None = None
    """A file of `i-j` links for the training pairs' tokens, to use in place of every alignment."""
    trees: str | None = None
    """A CoNLL-U file of the training source's trees, to use in place of parsing it. New text is
    still parsed by `parser`, so both must follow the same annotation."""
    shards: int = Field(1, ge=1, le=1000)
    """Align and preorder the training corpus in this many jobs. The pair's own value cuts up its
    tokenizing too. Each part is aligned on its own, so leave it `block_words` words or more.
    Parsing is sharded by size, whatever this says."""
    source_tags: Tags = "universal"
    """What patterns and the source-tag model read: the parser's universal tags, the first two
    characters of its treebank's own, or induced classes, which need no parser. A system whose
    preorderer needs no parser always reads classes."""
    target_parser: ParserSettings | None = None
    """A parser for the target, with the settings of `parser`. The target-tag model then reads its
    tags in place of induced classes."""
    parser: ParserSettings = ParserSettings()
    alignment: AlignmentSettings = AlignmentSettings()
    preordering: PreorderingSettings = PreorderingSettings()
    classes: ClassSettings = ClassSettings()
    target_classes: ClassSettings = ClassSettings()
    rules: RulesSettings = RulesSettings()
    linear: LinearSettings = LinearSettings()
    neural: NeuralSettings = NeuralSettings()
    contextual: ContextualSettings = ContextualSettings()
    encoder: EncoderSettings = EncoderSettings()
    lattice: LatticeSettings = LatticeSettings()
    patterns: PatternSettings = PatternSettings()
    phrases: PhraseSettings = PhraseSettings()
    lm: LanguageModelSettings = LanguageModelSettings()
    joint: JointSettings = JointSettings()
    ngrams: NgramSettings = NgramSettings()
    decoding: DecodingSettings = DecodingSettings()
    tuning: TuningSettings = TuningSettings()
    evaluation: EvaluationSettings = EvaluationSettings()


class OutsideSystem(Settings):
    """Another tool's translations, which are scored beside ours."""

    output: Annotated[dict[Name, str], BeforeValidator(_named_outputs), Field(min_length=1)]


class Pair(SystemSettings, TextSettings):
    source: Language
    """The source language, such as `en` or `pt-BR`. By default, from a name such as `en-ja`."""
    target: Language
    """The target language."""
    train: Annotated[list[Corpus], OneOrMore, Field(min_length=1)]
    """A corpus to train on, or a list of them."""
    dev: Corpus
    """The corpus to tune on."""
    test: Annotated[dict[Name, Corpus], BeforeValidator(_named_sets)] = {}
    """A corpus to score on, which is named `test`, or several by name."""
    systems: Annotated[
        dict[Name, dict[str, Any]], BeforeValidator(named_systems), Field(min_length=1)
    ] = {"baseline": {}, "neural": {}}
    """The [systems](systems.md) to build: a list of presets, or a mapping from a name to a `base`
    and the settings that differ from it, or to another tool's `output`."""
    gold: str | None = None
    """The stem of tokenized pairs aligned by people: `gold` means `gold.en`, `gold.ja` and
    `gold.align`. Crossings and alignment errors are measured on them, and nothing is learnt."""
    cleaning: CleaningSettings = CleaningSettings()
    block_words: int = Field(BLOCK_WORDS, ge=1000, le=1_000_000_000)
    """About the most words of a side that are aligned at once, which sets the
    [largest job's memory](scale.md). A larger corpus is aligned in parts of this size."""
