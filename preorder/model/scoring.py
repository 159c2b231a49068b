"""From a system's stored parts to the decoder's log-linear model."""

from pathlib import Path

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.corpus.languages import Languages
from preorder.corpus.processor import TextProcessor
from preorder.decode.decoder import Decoder
from preorder.decode.joint import JointRescorer
from preorder.decode.log_linear import LogLinearModel
from preorder.decode.rescoring import NgramRescorer, Rescorer
from preorder.decode.sources.near import NearSource, near_weights
from preorder.decode.streams import (
    ClassNgrams,
    NgramModel,
    SourceTagNgrams,
    TupleNgrams,
    WordNgrams,
)
from preorder.joint.model import JointModel
from preorder.lm import target_tags
from preorder.lm.model import LanguageModel
from preorder.lm.tuple_model import TupleModel
from preorder.model.parts import LANGUAGE_MODEL, NAMED_NGRAMS, SOURCE_TAGS, TUPLES, ScoringParts
from preorder.phrases.faithfulness import Faithfulness
from preorder.phrases.index import PhraseIndex
from preorder.phrases.spelling import Phrases, load_phrases
from preorder.unknown.guesser import Guesser


def load_log_linear(parts: ScoringParts, text: TextProcessor | None = None) -> LogLinearModel:
    """With `text`, a table that was built without regard to numbers is filtered as it is read."""
    if LANGUAGE_MODEL not in parts.ngrams:
        raise PreorderError(f"one of the n-gram models must be named `{LANGUAGE_MODEL}`")
    table, lm = load_phrases(parts.table), LanguageModel.load(parts.ngrams[LANGUAGE_MODEL])
    further = sorted(parts.ngrams.keys() - {LANGUAGE_MODEL, *NAMED_NGRAMS})
    if unknown := set(parts.rescored).difference(further):
        raise PreorderError(f"`{min(unknown)}` cannot rescore: it is no further language model")
    names = [name for name in (*NAMED_NGRAMS, *further) if name in parts.ngrams]
    guard = None
    if text and not (table.is_faithful or text.is_verbatim):
        languages = Languages(text.source_language, text.target_language)
        guard = Faithfulness(table.source_vocabulary, table.target_vocabulary, languages)
    rescorers: list[Rescorer] = [
        NgramRescorer(_of_words(name, parts.ngrams[name])) for name in parts.rescored
    ]
    guesser = Guesser.load(parts.guesser, table) if parts.guesser else None
    if parts.joint:
        rescorers.append(JointRescorer(JointModel.load(parts.joint), guesser))
    return LogLinearModel(
        table,
        lm,
        [_ngrams(name, parts.ngrams[name], table) for name in names if name not in parts.rescored],
        stateless=parts.features,
        rescorers=rescorers,
        branches=parts.branches,
        guard=guard,
        guesser=guesser,
    )


def with_near_matches(decoder: Decoder, bonus: float) -> Decoder:
    """The same decoder, if the bonus is 0 or the model has no corpus to find them in."""
    model = decoder.model
    if not bonus or not isinstance(model.table, PhraseIndex) or model.table.units == "tuples":
        return decoder
    weights = near_weights(model.features.named(decoder.weights), bonus)
    return Decoder(model.extended([NearSource(model.table)]), weights, decoder.settings)


def _ngrams(name: str, path: Path, table: Phrases) -> NgramModel:
    if name == TUPLES:
        return TupleNgrams(name, TupleModel.load(path), table.source_vocabulary)
    if name == SOURCE_TAGS:
        return SourceTagNgrams(name, LanguageModel.load(path))
    return _of_words(name, path)


def _of_words(name: str, path: Path) -> WordNgrams:
    if storage.kind_of(path) == target_tags.KIND:
        return ClassNgrams(name, target_tags.TargetTagModel.load(path))
    return WordNgrams(name, LanguageModel.load(path))
