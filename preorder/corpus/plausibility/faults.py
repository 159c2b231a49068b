"""All the checks of a corpus's plausibility, from one pass over it."""

from collections.abc import Iterable

from preorder.corpus.languages import Languages
from preorder.corpus.plausibility.copies import copy_faults
from preorder.corpus.plausibility.foreign import language_faults
from preorder.corpus.plausibility.pairing import pairing_faults
from preorder.corpus.plausibility.survey import take_survey


def faults(pairs: Iterable[tuple[str, str]], languages: Languages) -> list[str]:
    """What looks wrong with raw parallel text.

    Each is a sentence with the cause, about which line (from 1), and the fix. Like other
    messages, it has no capital or full stop.
    """
    survey = take_survey(pairs)
    if not survey.size:
        return []
    checks = copy_faults, language_faults, pairing_faults
    return [fault for check in checks for fault in check(survey, languages)]
