"""What the benchmarks share: a built project, and the cost of running a program."""

import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import yaml

from preorder.config.loading import load_studies
from preorder.workflow.contents import Contents
from preorder.workflow.graph import Graph
from preorder.workflow.libraries import installed
from preorder.workflow.plans.study import StudyPlan

Command = Iterable[object]

# A process's peak memory starts at its parent's, so programs are started from a small one.
_METER = """
import os, sys, time
start = time.monotonic()
_, status, usage = os.wait4(os.spawnvp(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
cpu, wall = usage.ru_utime + usage.ru_stime, time.monotonic() - start
print("", cpu, wall, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    cpu: float  # seconds, with those of its children
    wall: float
    megabytes: int  # peak resident memory of its largest process

    @staticmethod
    def total(costs: Iterable[Cost]) -> Cost:
        cpu, wall, megabytes = zip(*costs, strict=True)
        return Cost(sum(cpu), sum(wall), max(megabytes))

    def __str__(self) -> str:
        return f"{self.cpu:.1f} | {self.wall:.1f} | {self.megabytes:,}"


def open_plan(config: Path, pair: str) -> StudyPlan:
    """Where the workflow has put a pair's files, from the folder that it ran in."""
    study = load_studies(yaml.safe_load(config.read_bytes()))[pair]
    return StudyPlan(Graph(Contents(), installed), study)


def measure(
    command: Command,
    stdin: Path | None = None,
    stdout: Path | None = None,
    cwd: Path | None = None,
) -> Cost:
    words = list(map(str, command))
    with (
        Path(stdin or os.devnull).open("rb") as source,
        Path(stdout or os.devnull).open("wb") as sink,
    ):
        done = subprocess.run(
            [sys.executable, "-S", "-c", _METER, *words],
            stdin=source,
            stdout=sink,
            stderr=subprocess.PIPE,
            cwd=cwd,
            env=os.environ | {"LC_ALL": "C", "OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"},
            check=False,
        )
    log = done.stderr.decode(errors="replace")
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{log[-2000:]}")
    cpu, wall, kilobytes = map(float, log.split()[-3:])
    return Cost(cpu, wall, round(kilobytes * 1.024 / 1000))


def megabytes(*paths: Path) -> int:
    files = (file for path in paths for file in (path, *path.rglob("*")) if file.is_file())
    return round(sum(file.stat().st_size for file in files) / 1e6)


def preorder(*arguments: object) -> list[object]:
    return [sys.executable, "-m", "preorder", *arguments]


def print_table(header: str, rows: Iterable[Iterable[object]]) -> None:
    """Markdown. The header's cells are parted by `|`."""
    print(f"\n| {header} |\n{'|---' * (header.count('|') + 1)}|", flush=True)
    for cells in rows:
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
