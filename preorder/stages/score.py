"""The `score` step."""

import logging
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.evaluate.languages import ranking_metric
from preorder.evaluate.metrics import Scorer, score
from preorder.evaluate.settings import EvaluationSettings, Metric
from preorder.evaluate.stored import load_set, load_translation


def run(
    translation: Path,
    references: Path,
    *,
    language: str,
    output: Path,
    pretokenized: bool = False,
    settings: EvaluationSettings = EvaluationSettings(),
    main: Metric | None = None,
) -> None:
    """Score the translation of a test set.

    Parameters
    ----------
    translation
        The translation's folder.
    references
        The test set's folder, from `read-set`.
    language
        The target's language code, which chooses the metrics' tokenizer.
    output
        The folder to make, with the scores, their signatures and each sentence's statistics.
    pretokenized
        Take the words as they are spaced.
    settings
        The metrics.
    main
        The one of them that ranks systems. By default, the language's.
    """
    lines, details = load_translation(translation)
    test = load_set(references)
    if len(lines) != len(test.sources):
        raise PreorderError(
            f"{translation} has {len(lines):,} lines, but {references} has {len(test.sources):,}"
        )
    if not lines:
        raise PreorderError(f"{references} has no sentences to score")
    scorer = Scorer(test.references, language, pretokenized, references)
    statistics: dict[str, np.ndarray] = {}
    scores, signatures = {}, {}
    for metric in settings.metrics:
        statistics[metric], signatures[metric] = scorer.measure(metric, lines)
        scores[metric] = score(metric, statistics[metric].sum(axis=0))
        logging.getLogger(__name__).info("%s %.2f (%s)", metric, scores[metric], signatures[metric])
    main = main or ranking_metric(language, settings.metrics)
    details |= {"main_metric": main, "scores": scores, "signatures": signatures}
    storage.save(output, "scored translation", statistics, details)
