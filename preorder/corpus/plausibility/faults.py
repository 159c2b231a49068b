"""All the checks of a corpus's plausibility, from one pass over it."""

from collections.abc import Iterable

from preorder.corpus.languages import Languages
from preorder.corpus.plausibility.pairing import pairing_faults
from preorder.corpus.plausibility.sides import side_faults
from preorder.corpus.plausibility.survey import take_survey


def faults(pairs: Iterable[tuple[str, str]], languages: Languages) -> list[str]:
    """What looks wrong with raw parallel text.

    Each is a sentence with the cause, about which line (from 1), and the fix. Like other
    messages, it has no capital or full stop.
    """
    survey = take_survey(pairs)
    if not survey.size:
        return []
    return [*side_faults(survey, languages), *pairing_faults(survey, languages)]
