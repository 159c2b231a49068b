"""Time and memory by stage, from the last line of each job's log."""

import re
from pathlib import Path

import pandas as pd

SHARED = ""  # in place of a pair's name

_FINISHED = re.compile(
    rb"finished in ([\d.]+) s, with ([\d.]+) s of CPU time and (\d+) MB of memory\s*\Z"
)


def stage_costs(logs: Path) -> pd.DataFrame:
    """A row for each pair and stage, costliest first. Jobs that did not finish are left out.

    Logs are at `<stage>/<key>...`. A key is a pair's name if a folder beside `logs` has that name.
    """
    jobs = []
    for log in sorted(logs.glob("*/**/*.log")):
        stage, key, *_ = log.relative_to(logs).with_suffix("").parts
        if finished := _FINISHED.search(log.read_bytes()):
            pair = key if (logs.parent / key).is_dir() else SHARED
            jobs.append([pair, stage, *map(float, finished.groups())])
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
