"""Settings of tuning."""

from typing import Literal

from pydantic import Field

from preorder.core.settings import Settings


class TunerSettings(Settings):
    optimizer: Literal["mert", "plain-mert", "mira"] = "mert"
    """What chooses the next weights from the n-best lists: MERT on smoothed BLEU, MERT by exact
    line searches, or k-best batch MIRA. See [tuning](tuning.md)."""
    metric: Literal["bleu", "char-bleu"] | None = None
    """What is maximized. By default char-bleu for scripts without spaces, and otherwise bleu."""
    iterations: int = Field(15, ge=1, le=100)
    """The most times that the dev set is decoded. Tuning stops sooner once it has converged."""
    nbest: int = Field(100, ge=2, le=10_000)
    """Distinct translations of each dev sentence collected in each iteration."""
    restarts: int | None = Field(None, ge=0, le=1000)
    """Random starting points in each iteration, besides the current weights. By default 1 for
    `mert` and 7 for `plain-mert`; `mira` has none."""
    seed: int = Field(1, ge=0)
    """Seeds the restarts, and the order in which MIRA takes the sentences."""
