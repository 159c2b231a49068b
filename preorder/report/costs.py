"""Time and memory by stage, from the last line of each job's log."""

import re
from collections.abc import Iterable

import pandas as pd

from preorder.evaluate.labels import Labelled

SHARED = ""  # in place of a pair's name

_FINISHED = re.compile(
    rb"finished in ([\d.]+) s, with ([\d.]+) s of CPU time and (\d+) MB of memory\s*\Z"
)


def stage_costs(logs: Iterable[Labelled]) -> pd.DataFrame:
    """A row for each pair and stage, costliest first. Jobs that did not finish are left out."""
    jobs = []
    for log in logs:
        if log.path.exists() and (finished := _FINISHED.search(log.path.read_bytes())):
            jobs.append([log.pair, log.name, *map(float, finished.groups())])
    table = pd.DataFrame(jobs, columns=["pair", "stage", "seconds", "cpu_seconds", "megabytes"])
    totals = table.groupby(["pair", "stage"], as_index=False).agg(
        jobs=("seconds", "size"),
        seconds=("seconds", "sum"),
        cpu_seconds=("cpu_seconds", "sum"),
        megabytes=("megabytes", "max"),
    )
    return totals.sort_values("cpu_seconds", ascending=False, kind="stable")


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
