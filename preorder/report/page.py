"""Gathers what the page shows, and fills its templates."""

import json
import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from preorder.core.files import read_lines
from preorder.evaluate import tables
from preorder.evaluate.comparison import LUCK_NOTE, SIGNIFICANCE_LEVEL, TUNING_LUCK, number
from preorder.evaluate.grid import Cell
from preorder.evaluate.labels import Labelled, Trial
from preorder.report import advice, charts, costs
from preorder.report.palette import Palette
from preorder.report.sentences import first_runs, packed_sentences

_MOST_RULES = 200


@dataclass(frozen=True)
class Findings:
    """The tables of results, and the files that tell how they came about."""

    scores: pd.DataFrame
    comparison: pd.DataFrame
    crossings: pd.DataFrame
    trials: Sequence[Trial]
    sets: Sequence[Labelled]
    tunings: Sequence[Labelled]
    cleaning: Sequence[Labelled]
    rules: Sequence[Labelled]
    logs: Sequence[Labelled]


def render(findings: Findings) -> str:
    comparison, crossings = findings.comparison, findings.crossings
    tunings = [
        json.loads(file.path.read_bytes()) | {"pair": file.pair, "system": file.name}
        for file in findings.tunings
    ]
    palette = Palette(
        [*comparison["system"], *crossings["system"], *(each["system"] for each in tunings)],
        [*comparison["distortion"].dropna(), *(each["distortion"] for each in tunings)],
    )
    stages, outputs = costs.stage_costs(findings.logs), first_runs(findings.trials)

    unknown = {cell: each.details.get("unknown_share") for cell, each in outputs.items()}

    def pair(name: str) -> dict[str, Any]:
        own_tunings = [each for each in tunings if each["pair"] == name]
        rows = advice.with_advice(_of(name, comparison), own_tunings)
        rows["unknown"] = [unknown.get(Cell.of(row)) for row in rows.to_dict("records")]
        return {
            "name": name,
            "advised": rows[rows["is_advised"]].to_dict("records"),
            "tests": [_test(x, findings.scores, palette) for _, x in rows.groupby("test")],
            "tunings": own_tunings,
            "tuning_chart": own_tunings and charts.tuning_curves(own_tunings, palette),
            "weights": _weight_tables(own_tunings),
            "stages": _of(name, stages).to_dict("records"),
            "cleaning": [_cleaning(file.path) for file in _under(name, findings.cleaning)],
            "rules": list(map(_rules, _under(name, findings.rules))),
            "sentences": packed_sentences(rows, _under(name, findings.sets), outputs),
        }

    held_out = crossings[crossings["data"] == "held-out"]
    worst_first = held_out.groupby("system")["crossings"].mean().sort_values(ascending=False).index
    names = [*(file.pair for file in findings.cleaning), *comparison["pair"]]
    template = _environment().get_template("report.html")
    return template.render(
        pairs=list(map(pair, dict.fromkeys(names))),
        palette=palette,
        crossings=crossings,
        crossing_systems=worst_first,
        crossing_chart=len(held_out) and charts.crossings_by_pair(held_out, worst_first, palette),
        shared_stages=_of(costs.SHARED, stages).to_dict("records"),
    )


def _test(rows: pd.DataFrame, scores: pd.DataFrame, palette: Palette) -> dict[str, Any]:
    """One test set's rows, each with its `others`: the means of the metrics but the main one."""
    own = scores.merge(rows[tables.CELL])
    others = own[own["main"] == 0]
    means: dict[Cell, dict[str, float]] = defaultdict(dict)
    for other in others.to_dict("records"):
        means[Cell.of(other)][other["metric"]] = other["mean"]
    timed = rows.dropna(subset="words_per_second")
    records = rows.to_dict("records")
    return {
        "name": records[0]["test"],
        "rows": [row | {"others": means[Cell.of(row)]} for row in records],
        "others": list(others["metric"].unique()),
        "signatures": dict(zip(own["metric"], own["signature"], strict=True)),
        "chart": len(timed) and charts.quality_against_speed(timed, palette),
    }


def _weight_tables(tunings: list[dict[str, Any]]) -> dict[str, pd.DataFrame]:
    """For each system, a column for each run. A weight that is always 0 is switched off."""
    columns: dict[str, dict[str, dict[str, float]]] = defaultdict(dict)
    for each in tunings:
        title = f"limit {each['distortion']}, run {each['run']}"
        columns[each["system"]][title] = _weights(each["weights"])
    found = {system: pd.DataFrame(own) for system, own in columns.items()}
    return {system: table[table.any(axis="columns")] for system, table in found.items()}


def _weights(features: dict[str, list[float]]) -> dict[str, float]:
    return {
        f"{feature} {place}" if len(weights) > 1 else feature: weight
        for feature, weights in features.items()
        for place, weight in enumerate(weights, 1)
    }


def _cleaning(path: Path) -> dict[str, int]:
    return dict(tables.read_table(path).itertuples(index=False))


def _rules(file: Labelled) -> dict[str, Any]:
    lines = list(read_lines(file.path))
    return {"name": file.name, "count": len(lines), "lines": lines[:_MOST_RULES]}


def _of(pair: str, table: pd.DataFrame) -> pd.DataFrame:
    return table[table["pair"] == pair]


def _under(pair: str, files: Sequence[Labelled]) -> list[Labelled]:
    return [file for file in files if file.pair == pair]


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("preorder.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": number, "duration": costs.duration, "shell": shlex.quote}
    environment.tests["known"] = pd.notna
    environment.globals |= {
        "direction": advice.direction,
        "tolerance": advice.TOLERANCE,
        "level": SIGNIFICANCE_LEVEL,
        "luck": TUNING_LUCK,
        "luck_note": LUCK_NOTE,
        "steps": tables.STEPS,
    }
    return environment
