"""From clean tokens to the words that models are trained on, and the processor that undoes it."""

from typing import NamedTuple

from preorder.core.text import Text
from preorder.corpus.casing import Truecaser, starts_with_capital
from preorder.corpus.languages import Languages
from preorder.corpus.placeholders import masked
from preorder.corpus.processor import TextProcessor
from preorder.corpus.settings import TextSettings
from preorder.corpus.spacing import Spacing, mark_joins
from preorder.corpus.tokenized import TokenizedText

_SAMPLE_LINES = 50_000  # enough to learn a language's typography
_CAPITALIZED_SHARE = 0.4  # of lines; Latin names start far fewer in a script without capitals


class Prepared(NamedTuple):
    source: Text
    target: Text
    processor: TextProcessor


def prepare(
    source: Text, target: TokenizedText, languages: Languages, settings: TextSettings
) -> Prepared:
    (words, capitalizes), sample = target_words(target), _sample(source)
    boundaries = zip(words.take(sample), target.take(sample).glued_rows(), strict=True)
    processor = TextProcessor(
        *languages,
        settings,
        Truecaser.learn(_mask(source) if settings.source_case == "truecase" else []),
        Spacing.learn([] if settings.pretokenized else boundaries),
        capitalizes,
    )
    return Prepared(Text.from_tokens(map(processor.source_words, source)), words, processor)


def target_words(target: TokenizedText) -> tuple[Text, bool]:
    """The models' form of a target text, and whether its sentences start with a capital."""
    text, sample = _mask(target.text), _sample(target.text)
    capitals = sum(map(starts_with_capital, text.take(sample)))
    capitalizes = capitals > _CAPITALIZED_SHARE * len(sample)
    cased = map(Truecaser.learn(text), text) if capitalizes else text
    return Text.from_tokens(map(mark_joins, cased, target.glued_rows())), capitalizes


def _sample(text: Text) -> range:
    return range(0, len(text), 1 + len(text) // _SAMPLE_LINES)


def _mask(text: Text) -> Text:
    return text.respell(map(masked, text.vocabulary.words))
