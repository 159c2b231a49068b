"""Settings of tuning."""

from typing import Literal

from pydantic import Field

from preorder.core.settings import Settings


class TunerSettings(Settings):
    optimizer: Literal["mert"] = "mert"
    """What chooses the next weights from the n-best lists."""
    metric: Literal["bleu", "char-bleu"] | None = None
    """What is maximized. By default char-bleu for scripts without spaces, and otherwise bleu."""
    iterations: int = Field(10, ge=1, le=100)
    """The most times that the dev set is decoded. Tuning stops sooner once nothing is to gain."""
    nbest: int = Field(100, ge=2, le=10_000)
    """Distinct translations of each dev sentence collected in each iteration."""
    restarts: int = Field(7, ge=0, le=1000)
    """Random starting points in each iteration, besides the current weights."""
    seed: int = Field(1, ge=0)
    """Seeds the restarts."""
