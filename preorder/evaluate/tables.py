"""The tables in `results/`: their columns, and their form as TSV."""

from pathlib import Path

import pandas as pd

from preorder.core.files import finished
from preorder.evaluate.grid import Cell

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

UNORDERED, TREE_ORACLE = "none", "tree-oracle"  # "systems" that only the crossings table has

_NAMES = ["pair", "system", "test", "data", "metric", "signature"]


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
    names = dict.fromkeys(_NAMES, str)
    return pd.read_csv(path, sep="\t", dtype=names, keep_default_na=False, na_values=[""])
