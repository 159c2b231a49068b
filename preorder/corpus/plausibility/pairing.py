"""Lines that do not translate the lines beside them: slips, and unrelated sides."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from preorder.corpus.languages import Languages
from preorder.corpus.plausibility.lengths import MAX_LAG, Run, length_correlation, runs_by_lag
from preorder.corpus.plausibility.stretches import is_harmful, where
from preorder.corpus.plausibility.survey import Survey
from preorder.corpus.plausibility.wording import wording_correlation

_WINDOW = 200  # sampled pairs whose wording is compared at once
_FEWEST_SENTENCES = 40  # in a window; chance decides among fewer
_SENTENCE_BYTES = 20  # terms share too little wording to be judged by it
_RELATED_LENGTHS = 0.3  # correlations from which two sides pass as translations
_RELATED_WORDING = 0.1


def pairing_faults(survey: Survey, languages: Languages) -> Iterator[str]:
    runs = runs_by_lag(survey.source_lengths, survey.target_lengths)
    slips = [run for run in runs if run.lag]
    unrelated = [
        lines for run in runs if run.lag is None for lines in _unrelated(survey, run.lines)
    ]
    slipped = [slip.lines for slip in slips]
    if not is_harmful(slipped + unrelated, survey.size):
        return
    if sum(map(len, slipped)) >= sum(map(len, unrelated)):
        yield _slip_fault(slips, survey.size, languages)
    else:
        yield (
            f"the sides do not look like translations {where(unrelated, survey.size)}: "
            "check that they come from the same corpus, that neither was sorted or shuffled alone, "
            f"and that no lines were lost (slips of over {MAX_LAG} lines look like this)"
        )


def _slip_fault(slips: list[Run], count: int, languages: Languages) -> str:
    lag = slips[0].lag or 0
    ahead, behind = languages if lag > 0 else reversed(languages)
    lines = "1 line" if abs(lag) == 1 else f"{abs(lag)} lines"
    return (
        f"the {ahead} side is {lines} ahead of the {behind} side "
        f"{where([slip.lines for slip in slips], count)}: where that starts, restore what {ahead} "
        f"lost, or remove or rejoin what {behind} gained"
    )


def _unrelated(survey: Survey, lines: range) -> list[range]:
    """The parts of a run with no lag where the wording does not agree either."""
    windows = max(1, len(survey.sampled(lines)) // _WINDOW)
    found: list[range] = []
    for start, stop in pairwise(np.linspace(lines.start, lines.stop, windows + 1, dtype=int)):
        if _is_unrelated(survey, range(start, stop)):
            joins = found and found[-1].stop == start
            found.append(range(found.pop().start if joins else start, stop))
    return found


def _is_unrelated(survey: Survey, lines: range) -> bool:
    part = slice(lines.start, lines.stop)
    if (
        length_correlation(survey.source_lengths[part], survey.target_lengths[part])
        >= _RELATED_LENGTHS
    ):
        return False
    pairs = [survey.sample[index] for index in survey.sampled(lines)]
    sentences = [
        pair for pair in pairs if all(len(side.encode()) >= _SENTENCE_BYTES for side in pair)
    ]
    return (
        len(sentences) >= max(_FEWEST_SENTENCES, len(pairs) / 3)
        and wording_correlation(sentences) < _RELATED_WORDING
    )
