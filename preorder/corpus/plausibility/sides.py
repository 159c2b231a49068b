"""Sides that hold the wrong text: each other's, the same, or another language's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

from preorder.corpus.languages import Languages, base_language
from preorder.corpus.plausibility.identifier import accepted_as, identify, language_name
from preorder.corpus.plausibility.stretches import best_runs, is_harmful, where
from preorder.corpus.plausibility.survey import Survey

_WORD = regex.compile(r"[\p{Latin}\p{M}]+|[[\p{L}\p{M}]--\p{Latin}]+", regex.V1)
_PASSAGE_BYTES = 40  # on each side; shorter lines are identified together
_ENTRY_COSTS = np.array([5.0, 10.0])  # votes that end a faulty stretch, and that start one
_FEWEST_VOTES = 3  # against a whole corpus
_STRAY_SHARE = 0.1  # of lines that are copies or in another language, as real corpora have some
_SENTENCE_WORDS = 6

Words = tuple[list[str], list[str]]


class Passage(NamedTuple):
    start: int  # in the sample
    found: tuple[list[str], ...]  # the languages of each side


def side_faults(survey: Survey, languages: Languages) -> Iterator[str]:
    words = [(_WORD.findall(s.lower()), _WORD.findall(t.lower())) for s, t in survey.sample]
    yield from _copy_faults(survey, words, languages)
    passages = list(_passages(words))
    starts = [passage.start for passage in passages]
    accepted = [accepted_as(language) for language in languages]
    votes = [_swap_vote(passage, *accepted) for passage in passages]
    swapped = _voted(survey, starts, votes)
    if is_harmful(swapped, survey.size):
        yield (
            f"the sides look swapped {where(swapped, survey.size)}: exchange the "
            f"{languages.source} and {languages.target} text there"
        )
        return
    for side, language in enumerate(languages):
        if not accepted[side]:
            continue
        found = [passage.found[side] for passage in passages]
        others = Counter(codes[0] for codes in found if codes and accepted[side].isdisjoint(codes))
        for other, _ in others.most_common(1):
            kin = accepted_as(other) - accepted[side]
            votes = [
                1 if codes and codes[0] in kin and accepted[side].isdisjoint(codes) else -2
                for codes in found
            ]
            foreign = _voted(survey, starts, votes)
            if is_harmful(foreign, survey.size, _STRAY_SHARE):
                yield (
                    f"the {language} side looks like {language_name(other)} "
                    f"{where(foreign, survey.size)}: give {language} text there, or correct "
                    "the pair's languages"
                )


def _copy_faults(survey: Survey, words: list[Words], languages: Languages) -> Iterator[str]:
    same = ["".join(source) == "".join(target) for source, target in words]
    if base_language(languages.source) == base_language(languages.target):
        copied = (
            [range(survey.size)]
            if survey.size >= 500 and all(s == t for s, t in survey.sample)
            else []
        )
    elif np.mean(same) > 0.95:
        copied = [range(survey.size)]
    else:
        votes = [
            -3 if not s else int(len(w[0]) >= _SENTENCE_WORDS)
            for s, w in zip(same, words, strict=True)
        ]
        copied = _voted(survey, range(len(words)), votes)
    if is_harmful(copied, survey.size, _STRAY_SHARE):
        yield (
            f"both sides hold the same text {where(copied, survey.size)}: give the translations "
            "there, or remove those lines"
        )


def _passages(words: list[Words]) -> Iterator[Passage]:
    start, texts = 0, ["", ""]
    for index, pair in enumerate(words):
        copied = set(pair[0]).intersection(pair[1])
        for side, line in enumerate(pair):
            texts[side] += "".join(f"{word} " for word in line if word not in copied)
        if min(len(text.encode()) for text in texts) >= _PASSAGE_BYTES:
            yield Passage(start, tuple(map(identify, texts)))
            start, texts = index + 1, ["", ""]


def _swap_vote(passage: Passage, source: set[str], target: set[str]) -> float:
    in_source, in_target = map(set, passage.found)
    if in_source & source or in_target & target:
        return -2
    shown = [
        bool(found & other) for found, other in ((in_source, target), (in_target, source)) if other
    ]
    return 1 if shown and all(shown) else -0.5


def _voted(survey: Survey, starts: Sequence[int], votes: Sequence[float]) -> list[range]:
    if not votes:
        return []
    edges = [*starts, len(survey.sample)]
    runs = [run for column, run in best_runs(np.outer(votes, [0, 1]), _ENTRY_COSTS) if column]
    if not runs and sum(votes) >= _FEWEST_VOTES:
        runs = [range(len(votes))]
    return [survey.lines(range(edges[run.start], edges[run.stop])) for run in runs]
