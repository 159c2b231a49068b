"""The text that the sentence browser shows."""

import base64
import gzip
import json
from collections.abc import Sequence
from typing import Any

import pandas as pd

from preorder.evaluate.grid import Cell
from preorder.evaluate.labels import Labelled, Trial
from preorder.evaluate.stored import Translation, load_set, load_translation

Outputs = dict[Cell, Translation]


def first_runs(trials: Sequence[Trial]) -> Outputs:
    """The first tuning run's translation, for each cell."""
    firsts = {trial.cell: trial for trial in sorted(trials, key=lambda trial: -trial.run)}
    return {cell: load_translation(trial.translation) for cell, trial in firsts.items()}


def packed_sentences(comparison: pd.DataFrame, sets: Sequence[Labelled], outputs: Outputs) -> str:
    """One pair's test sets and translations, as gzipped JSON in Base64; empty if it has none."""
    tests = []
    for folder in sets:
        rows = comparison[comparison["test"] == folder.name].to_dict("records")
        if systems := [row for row in rows if Cell.of(row) in outputs]:
            tests.append(_test(folder, systems, outputs))
    if not tests:
        return ""
    text = json.dumps(tests, ensure_ascii=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def _test(folder: Labelled, systems: list[dict[str, Any]], outputs: Outputs) -> dict[str, Any]:
    """A sentence's translations are kept together: gzip only finds repeats that are close by."""
    sources, references = load_set(folder.path)
    translations = zip(*(outputs[Cell.of(row)].lines for row in systems), strict=True)
    places = range(len(systems))
    left = max(places, key=lambda place: systems[place]["is_reference"])
    right = max(
        places,
        key=lambda place: (place != left, systems[place]["is_advised"], systems[place]["mean"]),
    )
    return {
        "name": folder.name,
        "systems": [_setup(Cell.of(row)) for row in systems],
        "left": left,
        "right": right,
        "sentences": list(zip(sources, zip(*references, strict=True), translations, strict=True)),
    }


def _setup(cell: Cell) -> str:
    if cell.stack is None:
        return cell.system
    return f"{cell.system}, limit {cell.distortion}, stack {cell.stack}"
