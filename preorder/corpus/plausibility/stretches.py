"""Finding, weighing and naming stretches of lines. A stretch is a range, counted from 0."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

HARMFUL_SHARE = 0.05  # of a corpus's lines; training shrugs off less
UNTRANSLATED_SHARE = 0.1  # the same for copies and other languages, which sound corpora have too
_START_DISCOUNT = 3.0  # a fault is likelier to start at line 1 than at any other


def best_runs(scores: np.ndarray, entry_costs: np.ndarray) -> Iterator[tuple[int, range]]:
    """Cut rows into runs, each with the column that scores best in it (Viterbi's search).

    A run pays its column's entry cost, unless the rows start with it and it is the first column.
    """
    totals = _START_DISCOUNT - entry_costs
    totals[0] = 0
    stayed = np.empty(scores.shape, bool)
    leaders = []
    for row, row_scores in enumerate(scores):
        leaders.append(int(totals.argmax()))
        switched = totals[leaders[-1]] - entry_costs
        stayed[row] = totals >= switched
        totals = np.maximum(totals, switched) + row_scores
    path = [int(totals.argmax())]
    for row in range(len(scores) - 1, 0, -1):
        path.append(path[-1] if stayed[row, path[-1]] else leaders[row])
    start = 0
    for column, run in groupby(reversed(path)):
        stop = start + len(list(run))
        yield column, range(start, stop)
        start = stop


def is_harmful(stretches: Sequence[range], count: int, share: float = HARMFUL_SHARE) -> bool:
    return bool(stretches) and sum(map(len, stretches)) >= share * count


def joined(stretches: Iterable[range]) -> list[range]:
    """Make one of those that touch."""
    found: list[range] = []
    for stretch in stretches:
        touches = found and found[-1].stop == stretch.start
        found.append(range(found.pop().start, stretch.stop) if touches else stretch)
    return found


def main_stretch(stretches: Sequence[range]) -> range:
    """The longest, once gaps are bridged that are shorter than the stretches on both sides."""
    spans = [stretches[0]]
    for stretch in stretches[1:]:
        bridged = stretch.start - spans[-1].stop < min(len(stretch), len(spans[-1]))
        spans.append(range(spans.pop().start, stretch.stop) if bridged else stretch)
    return max(spans, key=len)


def where(stretches: Sequence[range], count: int) -> str:
    """Name the main stretch by its lines, counted from 1, and count the lines of the others."""
    main = main_stretch(stretches)
    start = f"from about line {main.start + 1:,}" if main.start else "from line 1"
    end = "the end" if main.stop == count else f"about line {main.stop:,}"
    others = sum(len(stretch) for stretch in stretches if stretch.start not in main)
    return f"{start} to {end}" + (f" (and in about {others:,} other lines)" if others else "")
