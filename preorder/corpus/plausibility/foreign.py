"""Sides in the wrong language: each other's, or a third."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from preorder.corpus.languages import Languages
from preorder.corpus.plausibility.identifier import accepted_as, identify, language_name
from preorder.corpus.plausibility.stretches import UNTRANSLATED_SHARE, is_harmful, where
from preorder.corpus.plausibility.survey import Survey
from preorder.corpus.plausibility.votes import voted_stretches
from preorder.corpus.plausibility.words import common_words

_PASSAGE_BYTES = 40  # on each side; shorter lines are identified together
_LONG_PASSAGE_BYTES = 200  # on one side, where the other has few common words
_READABLE = 0.2  # of a side's passages, found to be in its own language
_MOSTLY = 0.6  # of the lines of a side that is not


class Passage(NamedTuple):
    start: int  # in the sample
    source: list[str]  # what `identify` found
    target: list[str]


def language_faults(survey: Survey, languages: Languages) -> Iterator[str]:
    passages = list(_passages(survey.sample))
    if not passages:
        return
    starts, *sides = zip(*passages, strict=True)
    accepted = [accepted_as(language) for language in languages]
    swapped = voted_stretches(survey, starts, [_swap_vote(p, *accepted) for p in passages])
    if is_harmful(swapped, survey.size):
        yield (
            f"the sides look swapped {where(swapped, survey.size)}: exchange the "
            f"{languages.source} and {languages.target} text there"
        )
        return
    for language, own, found in zip(languages, accepted, sides, strict=True):
        others = [codes[0] if codes and own.isdisjoint(codes) else None for codes in found]
        if not own or not any(others):
            continue
        ((other, _),) = Counter(filter(None, others)).most_common(1)
        alike = accepted_as(other)
        foreign = voted_stretches(survey, starts, [1 if code in alike else -2 for code in others])
        # Parts of romanized or made-up text pass for some language by chance.
        is_readable = sum(not own.isdisjoint(codes) for codes in found) >= _READABLE * len(found)
        if is_harmful(foreign, survey.size, UNTRANSLATED_SHARE if is_readable else _MOSTLY):
            yield (
                f"the {language} side looks like {language_name(other)} "
                f"{where(foreign, survey.size)}: give {language} text there, or correct the "
                "pair's languages"
            )


def _passages(sample: Sequence[tuple[str, str]]) -> Iterator[Passage]:
    """Words that both sides have are left out: they are names, code or untranslated."""
    start, texts = 0, ["", ""]
    for index, pair in enumerate(sample):
        sides = [common_words(line) for line in pair]
        copied = set(sides[0]).intersection(sides[1])
        for side, words in enumerate(sides):
            texts[side] += "".join(f"{word} " for word in words if word not in copied)
        shorter, longer = sorted(len(text.encode()) for text in texts)
        if shorter >= _PASSAGE_BYTES or longer >= _LONG_PASSAGE_BYTES:
            yield Passage(start, *map(identify, texts))
            start, texts = index + 1, ["", ""]
        elif not longer:
            start = index + 1


def _swap_vote(passage: Passage, source: set[str], target: set[str]) -> float:
    """One side in the other's language is enough, unless a third language explains more."""
    if source.intersection(passage.source) or target.intersection(passage.target):
        return -2
    crossed = [
        bool(wanted.intersection(found))
        for found, wanted in ((passage.source, target), (passage.target, source))
        if found and wanted
    ]
    return 1 if crossed and all(crossed) else -0.5
