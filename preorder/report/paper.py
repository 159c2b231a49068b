"""The tables of de Gispert et al. (2015), in LaTeX and Markdown."""

import re
import statistics
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from tabulate import tabulate

from preorder.core.files import write_lines
from preorder.evaluate.comparison import number, score_text
from preorder.evaluate.grid import BASELINE
from preorder.evaluate.tables import in_order_of_systems

Rows = list[list[str]]  # the first is the header

_SERIES = ["pair", "test", "system", "distortion"]  # its rows differ in stack size
_NO_SEARCH = -1  # stands for the limit and stack of another tool's translation


def write_paper_tables(folder: Path, comparison: pd.DataFrame, crossings: pd.DataFrame) -> None:
    comparison = comparison.fillna({"distortion": _NO_SEARCH, "stack": _NO_SEARCH})
    by_stack = comparison.sort_values("stack", kind="stable").groupby(_SERIES)
    comparison = comparison.assign(
        loss=comparison["mean"] - by_stack["mean"].transform("last"),
        stacks=by_stack["stack"].transform("size"),
    )
    largest = comparison[comparison["stack"].eq(by_stack["stack"].transform("max"))]
    smallest = comparison[comparison["stack"].eq(by_stack["stack"].transform("min"))]
    _write(folder / "quality", _score_rows(largest, _with_significance))
    _write(folder / "small-stack", _score_rows(smallest, _with_loss))
    _write(folder / "crossings", _crossing_rows(crossings))


def _with_significance(row: pd.Series) -> str:
    return score_text(row) + "*" * bool(row["significant"])


def _with_loss(row: pd.Series) -> str:
    return f"{row['mean']:.2f}" + (f" ({row['loss']:+.2f})" if row["stacks"] > 1 else "")


def _score_rows(comparison: pd.DataFrame, describe: Callable[[pd.Series], str]) -> Rows:
    """A row for each system and limit, and a column for each test set."""
    columns = comparison["pair"] + " " + comparison["test"] + " (" + comparison["metric"] + ")"
    groups = dict(iter(comparison.groupby(["system", "distortion", "stack"])))
    rows = [["system", "limit", "stack", "speed ratio", *columns.unique()]]
    for setup in sorted(groups, key=lambda key: (key[0] != BASELINE, key[0], -key[1])):
        cells = {columns[index]: describe(row) for index, row in groups[setup].iterrows()}
        ratios = groups[setup]["speed_ratio"].dropna()
        speed = f"{statistics.geometric_mean(ratios):.1f}x" if len(ratios) else ""
        labels = ("" if part == _NO_SEARCH else str(part) for part in setup)
        rows.append([*labels, speed, *(cells.get(name, "") for name in columns.unique())])
    return rows


def _crossing_rows(crossings: pd.DataFrame) -> Rows:
    columns = crossings["pair"] + " " + crossings["data"]
    rows = [["word order", *columns.unique()]]
    for system, own in in_order_of_systems(crossings).groupby("system", sort=False):
        cells = {
            columns[index]: f"{row['crossings']:.2f} {_share(row['share_left'])}".strip()
            for index, row in own.iterrows()
        }
        rows.append([str(system), *(cells.get(name, "") for name in columns.unique())])
    return rows


def _share(value: float) -> str:
    return f"({text})" if (text := number(value, ".0%")) else ""


def _write(stem: Path, rows: Rows) -> None:
    def table(cells: Rows, style: str) -> str:
        return tabulate(
            cells,
            "firstrow",
            style,
            disable_numparse=True,
            colglobalalign="right",
            colalign=["left"],
        )

    plain = [[re.sub(r"[\\`*_<>\[\]|&$~]", r"\\\g<0>", cell) for cell in row] for row in rows]
    write_lines(stem.with_suffix(".md"), [table(plain, "pipe")])
    write_lines(stem.with_suffix(".tex"), [table(rows, "latex_booktabs")])
