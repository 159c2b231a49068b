"""How good a machine translation is likely to be: an estimate of its chrF, from 0 to 1."""

import math

import numpy as np

from preorder.core.settings import Settings

HIGHEST = 0.89  # below that of anything from the memory
_RIDGE = 20.0  # in sentences, on signs of unit variance


class Confidence(Settings):
    """A linear function of an output's signs, each held within the range that the dev set had."""

    intercept: float
    slopes: dict[str, float]
    ranges: dict[str, tuple[float, float]]

    @staticmethod
    def fit(rows: list[dict[str, float]], scores: list[float]) -> Confidence:
        values = np.array([list(row.values()) for row in rows])
        lows, highs = np.percentile(values, [0.5, 99.5], axis=0)
        values = values.clip(lows, highs)
        means, scales = values.mean(axis=0), values.std(axis=0) + 1e-6
        plain, wanted = (values - means) / scales, np.array(scores)
        penalty = _RIDGE * np.eye(len(means))
        slopes = np.linalg.solve(plain.T @ plain + penalty, plain.T @ wanted) / scales
        return Confidence(
            intercept=round(wanted.mean() - slopes @ means, 6),
            slopes=dict(zip(rows[0], slopes.round(6).tolist(), strict=True)),
            ranges=dict(zip(rows[0], np.round([lows, highs], 6).T.tolist(), strict=True)),
        )

    def of(self, signs: dict[str, float]) -> float:
        estimate = self.intercept
        for name, (low, high) in self.ranges.items():
            estimate += self.slopes[name] * min(max(signs.get(name, 0.0), low), high)
        # Near either end it levels off, so that the order of the estimates is kept.
        return HIGHEST / (1 + math.exp((HIGHEST / 2 - estimate) * 4 / HIGHEST))


_USUAL_SLOPES = {"language_model": 0.03, "direct": 0.06, "agreement": 0.5, "copied": -0.4}
UNFITTED = Confidence(
    intercept=0.4, slopes=_USUAL_SLOPES, ranges=dict.fromkeys(_USUAL_SLOPES, (-10, 1))
)
"""For a model with no dev set: one that was imported, or is of format 1."""
