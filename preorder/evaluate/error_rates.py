"""TER, mWER and PER. A sentence's statistics are its errors and its reference length."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from preorder.core.errors import PreorderError
from preorder.core.text import Text
from preorder.evaluate.edit_distance import edit_distance
from preorder.evaluate.ter import shifts_and_edits

Words = Sequence[str]

_LONGEST_SENTENCE = 5000  # words: a table of edit costs then takes 100 MB


def error_rate(totals: np.ndarray) -> float:
    errors, length = totals
    return 100 * float(errors / length if length else errors > 0)


def ter_statistics(words: Words, references: Sequence[Words]) -> tuple[float, float]:
    """The fewest shifts and edits to any reference, and the references' mean length."""
    ids, *others = _to_ids([words, *references])
    edits = min(shifts_and_edits(ids, reference) for reference in others)
    return edits, sum(map(len, references)) / len(references)


def mwer_statistics(words: Words, references: Sequence[Words]) -> tuple[float, float]:
    ids, *others = _to_ids([words, *references])
    return _nearest([(edit_distance(ids, reference), len(reference)) for reference in others])


def per_statistics(words: Words, references: Sequence[Words]) -> tuple[float, float]:
    """Like `mwer_statistics`, if words may be moved at no cost."""

    def errors(reference: Words) -> int:
        return max(len(words), len(reference)) - (Counter(words) & Counter(reference)).total()

    return _nearest([(errors(reference), len(reference)) for reference in references])


def _nearest(errors_and_lengths: list[tuple[int, int]]) -> tuple[int, int]:
    """Ties go to the longer reference, so that the order of references never matters."""
    return min(errors_and_lengths, key=lambda each: (each[0], -each[1]))


def _to_ids(sentences: Sequence[Words]) -> list[np.ndarray]:
    if (longest := max(map(len, sentences))) > _LONGEST_SENTENCE:
        raise PreorderError(
            f"{longest:,} words are more than the {_LONGEST_SENTENCE:,} that ter and mwer take: "
            "split the line into sentences, or leave those two out of `metrics`"
        )
    ids = Text.from_tokens(sentences).sentences
    return [ids.row(row) for row in range(len(sentences))]
