"""Gathers the scores of all tuning runs into tables."""

import json
import math
import statistics
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from preorder.core import storage
from preorder.evaluate import tables
from preorder.evaluate.grid import TREE_ORACLE, UNORDERED, Cell, reference_cell, same_limit_cell
from preorder.evaluate.labels import Labelled, Trial
from preorder.evaluate.settings import Metric
from preorder.evaluate.significance import p_value


class Run(NamedTuple):
    order: str | None
    arrays: dict[str, np.ndarray]
    details: dict[str, Any]


Runs = dict[Cell, list[Run]]


def load_runs(trials: Iterable[Trial]) -> Runs:
    runs = defaultdict(list)
    for trial in sorted(trials, key=lambda trial: trial.run):
        runs[trial.cell].append(Run(trial.order, *storage.load(trial.scores, "scored translation")))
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
        for metric, signature in details["signatures"].items():
            values = [run.details["scores"][metric] for run in own]
            row = cell._asdict() | {
                "metric": metric,
                "mean": statistics.fmean(values),
                "std": statistics.stdev(values) if len(values) > 1 else 0.0,
                "runs": len(values),
                "crossings": held_out.get((cell.pair, own[0].order)),
                "signature": signature,
                "main": int(metric == details["main_metric"]),
            }
            if row["main"]:
                row["p_value"] = compare(metric, cell, reference_cell(cell, runs))
                row["p_value_same_limit"] = compare(metric, cell, same_limit_cell(cell, runs))
            rows.append(row)
    return tables.cell_table(rows, tables.SCORE_COLUMNS)


def speed_table(runs: Runs) -> pd.DataFrame:
    rows: dict[Cell, dict[str, Any]] = {}
    timed = {cell: own for cell, own in runs.items() if "seconds" in own[0].details}
    for cell, own in timed.items():
        seconds = {step: sum(run.details["seconds"][step] for run in own) for step in tables.STEPS}
        total, words = sum(seconds.values()), sum(run.details["source_words"] for run in own)
        rows[cell] = cell._asdict() | {step: _ratio(seconds[step], total) for step in seconds}
        rows[cell]["words_per_second"] = _ratio(words, total)
        hypotheses = sum(run.details["hypotheses"] for run in own)
        rows[cell]["hypotheses_per_word"] = _ratio(hypotheses, words)
    for cell, row in rows.items():
        if reference := reference_cell(cell, timed):
            row["speed_ratio"] = _ratio(
                row["words_per_second"], rows[reference]["words_per_second"]
            )
    return tables.cell_table(rows.values(), tables.SPEED_COLUMNS)


def crossing_table(files: Iterable[Labelled]) -> pd.DataFrame:
    counts: dict[tuple[str, str, str], dict[str, Any]] = {}
    for file in sorted(files, key=lambda file: file.name):
        for entry in json.loads(file.path.read_bytes()):
            system = TREE_ORACLE if entry["system"] == TREE_ORACLE else file.name
            labels = {"pair": file.pair, "system": system}
            counts.setdefault((file.pair, entry["data"], system), entry | labels)
    rows = []
    for (pair, data, _), entry in counts.items():
        crossing, parallel = entry["crossing"], entry["parallel"]
        row = entry | {
            "crossings": _ratio(crossing, entry["words"]),
            "kendall_tau": _ratio(parallel - crossing, parallel + crossing),
        }
        if unordered := counts.get((pair, data, UNORDERED)):
            before = _ratio(unordered["crossing"], unordered["words"])
            row["share_left"] = _ratio(row["crossings"], before)
        rows.append(row)
    table = tables.in_order_of_systems(pd.DataFrame(rows, columns=tables.CROSSING_COLUMNS))
    return table.sort_values(["pair", "data"], kind="stable")


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan
