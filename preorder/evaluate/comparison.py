"""Each system beside the reference system, on the pair's main metric."""

from collections.abc import Iterator

import pandas as pd
from tabulate import tabulate

from preorder.evaluate.grid import Cell, reference_cell
from preorder.evaluate.tables import CELL

SIGNIFICANCE_LEVEL = 0.05
# BLEU: twice the deviation of a difference between two runs, on the least steady of our corpora.
TUNING_LUCK = 0.7
# Said of several runs too: they differ only in their seed, which hardly moves the default tuner.
LUCK_NOTE = (
    f"Tuning alone can move a gain by up to {TUNING_LUCK} BLEU, even where its runs agree: "
    "they share their dev set and starting weights."
)


def compare(scores: pd.DataFrame, speed: pd.DataFrame) -> pd.DataFrame:
    """A row for each cell, with its speed, `gain`, `significant` and `is_reference`."""
    table = scores[scores["main"] == 1].merge(speed, on=CELL, how="left")
    table = table.astype({"mean": float, "p_value": float, "words_per_second": float})
    cells = [Cell.of(row) for row in table.to_dict("records")]
    references = [reference_cell(cell, cells) for cell in cells]
    means: dict[Cell | None, float] = dict(zip(cells, table["mean"], strict=True))
    return table.assign(
        gain=table["mean"] - pd.Series([means.get(cell) for cell in references], dtype=float),
        significant=table["p_value"] < SIGNIFICANCE_LEVEL,
        is_reference=[cell == other for cell, other in zip(cells, references, strict=True)],
    )


def number(value: float, style: str) -> str:
    return "" if pd.isna(value) else format(value, style)


def score_text(row: pd.Series) -> str:
    return f"{row['mean']:.2f}" + (f" ± {row['std']:.2f}" if row["runs"] > 1 else "")


def gain_text(row: pd.Series) -> str:
    if row["is_reference"]:
        return "reference"
    return number(row["gain"], "+.2f") + "*" * bool(row["significant"])


def comparison_lines(comparison: pd.DataFrame) -> Iterator[str]:
    if comparison.empty:
        yield "There are no scores: give a pair a `test` set to get some."
    for (pair, test, metric), group in comparison.groupby(["pair", "test", "metric"], sort=False):
        rows = [
            [
                *(row["system"], number(row["distortion"], "d"), number(row["stack"], "d")),
                *(score_text(row), gain_text(row)),
                *(number(row["crossings"], ".2f"), number(row["words_per_second"], ",.0f")),
            ]
            for _, row in group.iterrows()
        ]
        headers = ["system", "limit", "stack", str(metric), "gain", "crossings/word", "words/s"]
        alignment = ["left", "right", "right", "right", "left", "right", "right"]
        yield f"{pair}, {test}"
        yield tabulate(rows, headers, disable_numparse=True, colalign=alignment)
        yield ""
    if comparison["significant"].any():
        yield f"* differs from `baseline` at p < {SIGNIFICANCE_LEVEL} (paired bootstrap)"
        yield LUCK_NOTE
