"""From clean tokens to the words that models are trained on, and the processor that undoes it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core import storage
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
    sample = range(0, len(source), 1 + len(source) // _SAMPLE_LINES)
    target_masked = _mask(target.text)
    capitals = sum(map(starts_with_capital, target_masked.take(sample)))
    capitalizes = capitals > _CAPITALIZED_SHARE * len(sample)
    cased = map(Truecaser.learn(target_masked), target_masked) if capitalizes else target_masked
    target_words = Text.from_tokens(map(mark_joins, cased, target.glued_rows()))

    boundaries = zip(target_words.take(sample), target.take(sample).glued_rows(), strict=True)
    processor = TextProcessor(
        *languages,
        settings,
        Truecaser.learn(_mask(source) if settings.source_case == "truecase" else []),
        Spacing.learn([] if settings.pretokenized else boundaries),
        capitalizes,
    )
    return Prepared(Text.from_tokens(map(processor.source_words, source)), target_words, processor)


def save_rows(path: Path, rows: np.ndarray, total: int) -> None:
    storage.save(path, "row selection", {"rows": rows}, {"total": total})


def load_rows(path: Path) -> np.ndarray:
    """The rows of the tokenized corpus that were kept, in rising order."""
    return storage.load(path, "row selection").arrays["rows"]


def _mask(text: Text) -> Text:
    return text.respell(map(masked, text.vocabulary.words))
