"""Which system to use. The test sets have no say, so its gains on them are not flattered."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from preorder.evaluate.settings import ERROR_RATES

TOLERANCE = 0.005
"""Speed decides among the setups that come within this share of the best dev score."""

_TUNED = ["system", "distortion"]


def with_advice(comparison: pd.DataFrame, tunings: Sequence[dict[str, Any]]) -> pd.DataFrame:
    """Add `is_advised` to one pair's rows: true for one setup of ours, in each test set.

    The dev set is decoded at one stack size only, so a system is advised at its largest.
    """
    ours = comparison.dropna(subset=_TUNED)
    ours = ours[ours["stack"] == ours.groupby(_TUNED)["stack"].transform("max")]
    dev = pd.DataFrame(tunings, columns=[*_TUNED, "bleu"]).groupby(_TUNED)["bleu"].mean()
    scores = [dev.get(tuple(setup)) for setup in ours[_TUNED].to_numpy()]
    ours = ours.assign(dev=pd.Series(scores, ours.index, float)).dropna(subset="dev")
    if ours.empty:
        return comparison.assign(is_advised=False)
    setups = ours.groupby([*_TUNED, "stack"])[["dev", "words_per_second"]].mean()
    near_best = setups[setups["dev"] >= (1 - TOLERANCE) * setups["dev"].max()]
    chosen = near_best["words_per_second"].fillna(0).idxmax()
    is_chosen = (comparison[[*_TUNED, "stack"]] == list(chosen)).fillna(False).all(axis="columns")
    return comparison.assign(is_advised=is_chosen)


def direction(metric: str) -> int:
    """1 if higher is better, and -1 if lower is."""
    return -1 if metric in ERROR_RATES else 1
