"""Gathers the scores of all tuning runs into tables."""

import json
import math
import statistics
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from preorder.core import storage
from preorder.evaluate import tables
from preorder.evaluate.grid import BASELINE, Cell, reference_cell, same_limit_cell
from preorder.evaluate.settings import Metric
from preorder.evaluate.significance import p_value

Runs = dict[Cell, list[storage.Stored]]


def load_runs(scores: Iterable[Path]) -> Runs:
    loaded = [storage.load(path, "scored translation") for path in scores]
    runs = defaultdict(list)
    for run in sorted(loaded, key=lambda run: run.details["run"]):
        runs[Cell.of(run.details)].append(run)
    return {cell: runs[cell] for cell in sorted(runs, key=Cell.sort_key)}


def score_table(runs: Runs, crossings: pd.DataFrame) -> pd.DataFrame:
    held_out = crossings[crossings["data"] == "held-out"].set_index(["pair", "system"])["crossings"]

    def pooled(cell: Cell, metric: Metric) -> np.ndarray:
        return np.mean([run.arrays[metric] for run in runs[cell]], axis=0)

    @cache
    def compare(metric: Metric, cell: Cell, other: Cell | None) -> float:
        if other is None or other == cell:
            return math.nan
        return p_value(metric, pooled(cell, metric), pooled(other, metric))

    rows = []
    for cell, own in runs.items():
        details = own[0].details
        order = tables.UNORDERED if cell.system == BASELINE else cell.system
        for metric, signature in details["signatures"].items():
            values = [run.details["scores"][metric] for run in own]
            row = cell._asdict() | {
                "metric": metric,
                "mean": statistics.fmean(values),
                "std": statistics.stdev(values) if len(values) > 1 else 0.0,
                "runs": len(values),
                "crossings": held_out.get((cell.pair, order)),
                "signature": signature,
                "main": int(metric == details["main_metric"]),
            }
            if row["main"]:
                row["p_value"] = compare(metric, cell, reference_cell(cell, runs))
                row["p_value_same_limit"] = compare(metric, cell, same_limit_cell(cell, runs))
            rows.append(row)
    return pd.DataFrame(rows, columns=tables.SCORE_COLUMNS)


def speed_table(runs: Runs) -> pd.DataFrame:
    rows: dict[Cell, dict[str, Any]] = {}
    for cell, own in runs.items():
        seconds = {step: sum(run.details["seconds"][step] for run in own) for step in tables.STEPS}
        total, words = sum(seconds.values()), sum(run.details["source_words"] for run in own)
        rows[cell] = cell._asdict() | {step: _ratio(seconds[step], total) for step in seconds}
        rows[cell]["words_per_second"] = _ratio(words, total)
        hypotheses = sum(run.details["hypotheses"] for run in own)
        rows[cell]["hypotheses_per_word"] = _ratio(hypotheses, words)
    for cell, row in rows.items():
        if reference := reference_cell(cell, runs):
            row["speed_ratio"] = _ratio(
                row["words_per_second"], rows[reference]["words_per_second"]
            )
    return pd.DataFrame(rows.values(), columns=tables.SPEED_COLUMNS)


def crossing_table(files: Iterable[Path]) -> pd.DataFrame:
    counts = {
        (entry["pair"], entry["data"], entry["system"]): entry
        for file in files
        for entry in json.loads(file.read_bytes())
    }
    rows = []
    for (pair, data, _), entry in counts.items():
        crossing, parallel = entry["crossing"], entry["parallel"]
        row = entry | {
            "crossings": _ratio(crossing, entry["words"]),
            "kendall_tau": _ratio(parallel - crossing, parallel + crossing),
        }
        if unordered := counts.get((pair, data, tables.UNORDERED)):
            before = _ratio(unordered["crossing"], unordered["words"])
            row["share_left"] = _ratio(row["crossings"], before)
        rows.append(row)
    table = tables.in_order_of_systems(pd.DataFrame(rows, columns=tables.CROSSING_COLUMNS))
    return table.sort_values(["pair", "data"], kind="stable")


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan
