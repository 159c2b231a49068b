"""The tables in `results/`: their columns, and their form as TSV."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from preorder.core.files import finished
from preorder.evaluate.grid import TREE_ORACLE, UNORDERED, Cell

CELL = list(Cell._fields)
STEPS = ["tokenizing", "parsing", "preordering", "decoding"]

SCORE_COLUMNS = [
    *CELL,
    *("metric", "mean", "std", "runs", "p_value", "crossings", "signature"),
    *("p_value_same_limit", "main"),
]
SPEED_COLUMNS = [*CELL, "words_per_second", "speed_ratio", *STEPS, "hypotheses_per_word"]
CROSSING_COLUMNS = [
    *("pair", "system", "data", "words"),
    *("crossings", "share_left", "kendall_tau", "alignment_error"),
]

_NAMES = ["pair", "system", "test", "data", "metric", "signature"]
_SEARCH = {"distortion": "Int64", "stack": "Int64"}  # whole numbers that may be missing


def cell_table(rows: Iterable[Mapping[str, Any]], columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=columns).astype(_SEARCH)


def in_order_of_systems(crossings: pd.DataFrame) -> pd.DataFrame:
    """No preordering first, and the best that the trees allow last."""
    ends = {UNORDERED: -1, TREE_ORACLE: 1}
    ranks = crossings["system"].map(lambda name: (ends.get(name, 0), name))
    return crossings.loc[ranks.sort_values(kind="stable").index]


def write_table(path: Path, table: pd.DataFrame) -> None:
    with finished(path) as draft:
        table.to_csv(draft, sep="\t", index=False, float_format="%.4f", lineterminator="\n")


def read_table(path: Path) -> pd.DataFrame:
    """Only an empty field is missing: `null`, `NA` and `007` are names."""
    types: dict[str, Any] = dict.fromkeys(_NAMES, str) | _SEARCH
    return pd.read_csv(path, sep="\t", dtype=types, keep_default_na=False, na_values=[""])
