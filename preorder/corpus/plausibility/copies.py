"""Sides that hold the same text."""

from collections.abc import Iterator

import regex

from preorder.corpus.languages import Languages, base_language
from preorder.corpus.plausibility.stretches import UNTRANSLATED_SHARE, is_harmful, where
from preorder.corpus.plausibility.survey import Survey
from preorder.corpus.plausibility.votes import voted_stretches
from preorder.corpus.plausibility.words import common_words

_NOT_TEXT = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_CODE = regex.compile(r"[=_{}<>\\|]|\w[(\[]|\w[./]\w+[./]\w|--\w", regex.ASCII)
_NEARLY_ALL = 0.95  # of the lines; then they need not be prose
_PROSE_BYTES = 16  # of common words
_LOCALE_PAIRS = 500  # among fewer, two locales of a language may not differ at all


def copy_faults(survey: Survey, languages: Languages) -> Iterator[str]:
    if base_language(languages.source) == base_language(languages.target):
        copied = [range(survey.size)] if survey.size >= _LOCALE_PAIRS and survey.identical else []
    else:
        copied = _copied(survey)
    if is_harmful(copied, survey.size, UNTRANSLATED_SHARE):
        yield (
            f"the sides are identical {where(copied, survey.size)}: give the translations "
            "there, or remove those lines"
        )


def _copied(survey: Survey) -> list[range]:
    """Case, spacing and punctuation are ignored, since only one side may have been tokenized."""
    texts = ([_NOT_TEXT.sub("", line).casefold() for line in pair] for pair in survey.sample)
    same = {index: source == target for index, (source, target) in enumerate(texts) if source}
    if sum(same.values()) > _NEARLY_ALL * len(same):
        return [range(survey.size)]
    votes = [_copy_vote(survey.sample[index][0]) if same[index] else -3 for index in same]
    return voted_stretches(survey, list(same), votes)


def _copy_vote(line: str) -> float:
    """Names, terms and code are rightly the same in both languages. Prose is not."""
    is_prose = len("".join(common_words(line)).encode()) >= _PROSE_BYTES and not _CODE.search(line)
    return 1 if is_prose else -0.4
