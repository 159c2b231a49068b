"""Turning votes on a corpus's sample into stretches of its lines."""

from collections.abc import Sequence

import numpy as np

from preorder.corpus.plausibility.stretches import best_runs
from preorder.corpus.plausibility.survey import Survey

_ENTRY_COSTS = np.array([5.0, 10.0])  # the votes that end a faulty stretch, and that start one
_WHOLE_CORPUS_VOTES = 3  # enough if they are the sum of all, as in a corpus of five lines


def voted_stretches(survey: Survey, starts: Sequence[int], votes: Sequence[float]) -> list[range]:
    """A vote is 1 for a fault and below 0 against. Each holds from its start in the sample."""
    if not votes:
        return []
    runs = [run for faulty, run in best_runs(np.outer(votes, [0, 1]), _ENTRY_COSTS) if faulty]
    if not runs and sum(votes) >= _WHOLE_CORPUS_VOTES:
        runs = [range(len(votes))]
    edges = [0, *starts[1:], len(survey.sample)]
    return [survey.lines(range(edges[run.start], edges[run.stop])) for run in runs]
