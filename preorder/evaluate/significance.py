"""sacreBLEU's paired bootstrap test (Koehn 2004), on statistics that are already counted."""

from typing import Any, NamedTuple

import numpy as np
from sacrebleu.significance import Result, _paired_bs_test

from preorder.evaluate.metrics import score
from preorder.evaluate.settings import Metric

_SEED = 12345  # that of `sacrebleu --paired-bs`


class _Counted(NamedTuple):
    """What the test asks of a metric, for "hypotheses" that are rows of statistics."""

    metric: Metric

    def _extract_corpus_statistics(self, rows: np.ndarray, _references: None) -> np.ndarray:
        return rows

    def _compute_score_from_stats(self, totals: np.ndarray) -> Result:
        return Result(score(self.metric, totals))

    def _aggregate_and_compute(self, rows: np.ndarray) -> Result:
        return self._compute_score_from_stats(rows.sum(axis=0))


def p_value(metric: Metric, statistics: np.ndarray, reference: np.ndarray) -> float:
    """The chance of so large a difference, either way, between systems that are equally good."""
    counted: Any = _Counted(metric)
    rows: Any = statistics
    reference_result = counted._aggregate_and_compute(reference)
    if counted._aggregate_and_compute(rows).score == reference_result.score:
        return 1.0  # the test counts only larger differences, so it calls equal outputs significant
    _, results = _paired_bs_test(
        {metric: (reference, reference_result)}, "", rows, None, {metric: counted}, seed=_SEED
    )
    return results[metric].p_value or 0.0
