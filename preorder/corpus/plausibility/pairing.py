"""Lines that do not translate the lines beside them: slips, and unrelated sides."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from preorder.corpus.languages import Languages
from preorder.corpus.plausibility.lags import Run, runs_by_lag
from preorder.corpus.plausibility.lengths import length_correlation
from preorder.corpus.plausibility.stretches import is_harmful, joined, main_stretch, where
from preorder.corpus.plausibility.survey import Survey
from preorder.corpus.plausibility.wording import wording_agreement

_WINDOW = 200  # sampled pairs whose wording is compared at once
_FEWEST_SENTENCES = 40  # in a window; chance decides among fewer
_SENTENCE_BYTES = 20  # terms share too little wording to be judged by it
_RELATED_LENGTHS = 0.25  # the correlations from which two sides pass as translations
_RELATED_WORDING = 0.06


def pairing_faults(survey: Survey, languages: Languages) -> Iterator[str]:
    wrong = list(_wrong_runs(survey))
    stretches = joined(run.lines for run in wrong)
    if not is_harmful(stretches, survey.size):
        return
    place, main = where(stretches, survey.size), main_stretch(stretches)
    slips = [(run.lines, run.lag) for run in wrong if run.lag and run.lines.start in main]
    # Lines that one side gained may come before the slip. After more, it is a chance fit.
    first, lag = slips[0] if slips else (main, 0)
    if lag and first.start - main.start <= abs(lag) + len(first):
        ahead, behind = languages if lag > 0 else reversed(languages)
        lines = "1 line" if abs(lag) == 1 else f"{abs(lag):,} lines"
        drift = ", at first," if any(later != lag for _, later in slips) else ""
        yield (
            f"the {ahead} side is{drift} {lines} ahead of the {behind} side {place}: where that "
            f"starts, restore what {ahead} lost, or remove or rejoin what {behind} gained"
        )
    else:
        yield (
            f"the sides do not look like translations {place}: check that they come from the same "
            "corpus, that neither lost lines, and that neither was sorted or shuffled alone"
        )


def _wrong_runs(survey: Survey) -> Iterator[Run]:
    for run in runs_by_lag(survey.source_lengths, survey.target_lengths):
        if run.lag:
            yield run
            continue
        count = max(1, len(survey.sampled(run.lines)) // _WINDOW)
        edges = np.linspace(run.lines.start, run.lines.stop, count + 1, dtype=int)
        windows = (range(*ends) for ends in pairwise(edges))
        for lines in joined(window for window in windows if _is_unrelated(survey, window)):
            yield Run(lines, None)


def _is_unrelated(survey: Survey, lines: range) -> bool:
    """Lengths alone cannot tell, as they may all be alike; nor can wording, in a glossary."""
    part = slice(lines.start, lines.stop)
    lengths = survey.source_lengths[part], survey.target_lengths[part]
    if length_correlation(*lengths) >= _RELATED_LENGTHS:
        return False
    pairs = dict.fromkeys(survey.sample[index] for index in survey.sampled(lines))
    sentences = [pair for pair in pairs if min(map(len, map(str.encode, pair))) >= _SENTENCE_BYTES]
    if len(sentences) < max(_FEWEST_SENTENCES, len(pairs) / 3):
        return False
    return wording_agreement(sentences) < _RELATED_WORDING
