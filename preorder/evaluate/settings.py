"""Settings of scoring."""

from typing import Literal, get_args

from pydantic import Field

from preorder.core.settings import Settings

Metric = Literal["bleu", "char-bleu", "chrf", "ter", "nist", "mwer", "per"]
METRICS: tuple[Metric, ...] = get_args(Metric)
ERROR_RATES: tuple[Metric, ...] = ("ter", "mwer", "per")


class EvaluationSettings(Settings):
    metrics: list[Metric] = Field(list(METRICS), min_length=1)
    """The metrics to report. Systems are ranked by char-bleu in scripts without spaces and by bleu
    in others, or by the first metric here if that one is left out."""
