"""From clean tokens to the words that models are trained on, and the processor that undoes it."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from preorder.core.text import Text
from preorder.corpus.casing import Truecaser, starts_with_capital
from preorder.corpus.languages import Languages
from preorder.corpus.processor import TextProcessor
from preorder.corpus.quotes import Quotes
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
    source: TokenizedText, target: TokenizedText, languages: Languages, settings: TextSettings
) -> Prepared:
    (words, capitalizes), sample = target_words(target, languages.target), _sample(target.text)
    boundaries = zip(words.take(sample), target.take(sample).gap_rows(), strict=True)
    masked = source.masked()
    counts = zip(masked.vocabulary.words, masked.word_counts().tolist(), strict=True)
    quotes = Quotes.learn(dict(counts))
    cased = masked.lowercase() if settings.source_case == "lowercase" else masked
    processor = TextProcessor(
        *languages,
        settings,
        Truecaser.learn(map(quotes.restyled, cased), languages.source),
        Spacing.learn([] if settings.pretokenized else boundaries),
        capitalizes,
        quotes=quotes,
    )
    return Prepared(Text.from_tokens(map(processor.source_words, masked)), words, processor)


def target_words(target: TokenizedText, language: str) -> tuple[Text, bool]:
    """The models' form of a target text, and whether its sentences start with a capital."""
    text, sample = target.masked(), _sample(target.text)
    capitals = sum(map(starts_with_capital, text.take(sample)))
    capitalizes = capitals > _CAPITALIZED_SHARE * len(sample)
    cased: Iterable[list[str]] = text
    if capitalizes:
        cased = map(partial(Truecaser.learn(text, language), titles=False), text)
    return Text.from_tokens(map(mark_joins, cased, target.glued_rows())), capitalizes


def _sample(text: Text) -> range:
    return range(0, len(text), 1 + len(text) // _SAMPLE_LINES)
