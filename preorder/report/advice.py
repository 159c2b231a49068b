"""Which system to use."""

import pandas as pd

from preorder.evaluate.settings import ERROR_RATES

TOLERANCE = 0.005
"""Speed decides among the setups that come within this share of the best score."""

_SETUP = ["system", "distortion", "stack"]


def with_advice(comparison: pd.DataFrame) -> pd.DataFrame:
    """Add `is_advised` to one pair's rows: true for one setup of ours, in each test set."""
    if comparison["distortion"].isna().all():
        return comparison.assign(is_advised=False)
    setups = comparison.groupby(_SETUP)[["mean", "words_per_second"]].mean()
    quality = setups["mean"] * direction(comparison["metric"].iloc[0])
    near_best = setups[quality >= quality.max() - TOLERANCE * abs(quality.max())]
    chosen = near_best["words_per_second"].fillna(0).idxmax()
    is_chosen = (comparison[_SETUP] == list(chosen)).fillna(False).all(axis="columns")
    return comparison.assign(is_advised=is_chosen)


def direction(metric: str) -> int:
    """1 if higher is better, and -1 if lower is."""
    return -1 if metric in ERROR_RATES else 1
