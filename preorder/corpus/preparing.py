"""From clean tokens to the words that models are trained on, and the processor that undoes it."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core import storage
from preorder.core.text import Text, Vocabulary
from preorder.corpus.casing import Truecaser, starts_with_capital
from preorder.corpus.languages import Languages
from preorder.corpus.processor import TextProcessor
from preorder.corpus.quotes import Quotes
from preorder.corpus.settings import TextSettings
from preorder.corpus.spacing import Spacing, mark_joins
from preorder.corpus.tokenized import TokenizedText

_SAMPLE_LINES = 50_000  # enough to learn a language's typography
_CAPITALIZED_SHARE = 0.4  # of lines; Latin names start far fewer in a script without capitals
_CASING = "target casing"


class Prepared(NamedTuple):
    source: Text
    target: Text
    processor: TextProcessor


class TargetCasing(NamedTuple):
    """What takes a target text's tokens to the models' words."""

    language: str
    truecaser: Truecaser | None  # unless its sentences start with no capital

    @staticmethod
    def learn(target: TokenizedText, rows: np.ndarray, language: str) -> TargetCasing:
        sample = _sample(rows)
        if sum(map(starts_with_capital, _masked(target, sample))) > _CAPITALIZED_SHARE * len(
            sample
        ):
            return TargetCasing(language, Truecaser.learn(_masked(target, rows), language))
        return TargetCasing(language, None)

    def words(self, target: TokenizedText, rows: np.ndarray) -> Iterator[list[str]]:
        for block in target.blocks(rows):
            for words, glued in zip(block.masked(), block.glued_rows(), strict=True):
                cased = self.truecaser(words, titles=False) if self.truecaser else words
                yield mark_joins(cased, glued)

    def save(self, path: Path) -> None:
        arrays = {"forms": Vocabulary(self.truecaser.forms).to_array()} if self.truecaser else {}
        storage.save(path, _CASING, arrays, {"language": self.language})

    @staticmethod
    def load(path: Path) -> TargetCasing:
        arrays, details = storage.load(path, _CASING)
        language = details["language"]
        if not arrays:
            return TargetCasing(language, None)
        return TargetCasing(
            language, Truecaser(Vocabulary.from_array(arrays["forms"]).words, language)
        )


def prepare(
    source: TokenizedText,
    target: TokenizedText,
    languages: Languages,
    settings: TextSettings,
    rows: np.ndarray | None = None,
    casing: TargetCasing | None = None,
    scratch: Path | None = None,
) -> Prepared:
    """Of these rows, or of all. The target's `casing` is learnt unless it is given."""
    rows = np.arange(len(source.text)) if rows is None else rows
    casing = casing or TargetCasing.learn(target, rows, languages.target)
    sample = _sample(rows)
    gaps = chain.from_iterable(block.gap_rows() for block in target.blocks(sample))
    boundaries = zip(casing.words(target, sample), gaps, strict=True)
    spacing = Spacing.learn([] if settings.pretokenized else boundaries)
    quotes = Quotes.learn(_word_counts(source, rows))
    cased = _masked(source, rows, settings.source_case == "lowercase")
    processor = TextProcessor(
        *languages,
        settings,
        Truecaser.learn(map(quotes.restyled, cased), languages.source),
        spacing,
        casing.truecaser is not None,
        quotes=quotes,
    )
    sides = source_words(processor, source, rows), casing.words(target, rows)
    sources, targets = (Text.spill_tokens(side, scratch) for side in sides)
    return Prepared(sources, targets, processor)


def source_words(
    processor: TextProcessor, source: TokenizedText, rows: np.ndarray
) -> Iterator[list[str]]:
    return map(processor.source_words, _masked(source, rows))


def _masked(
    tokens: TokenizedText, rows: np.ndarray, lowercase: bool = False
) -> Iterator[list[str]]:
    for block in tokens.blocks(rows):
        yield from block.masked().lowercase() if lowercase else block.masked()


def _word_counts(tokens: TokenizedText, rows: np.ndarray) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text in (block.masked() for block in tokens.blocks(rows)):
        counts.update(dict(zip(text.vocabulary.words, text.word_counts().tolist(), strict=True)))
    return counts


def _sample(rows: np.ndarray) -> np.ndarray:
    return rows[:: 1 + len(rows) // _SAMPLE_LINES]
