"""What the benchmarks share: a built project, and the cost of running a program."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import yaml

from preorder.config.loading import load_pairs
from preorder.config.plan import Plan

Command = Iterable[object]


class Cost(NamedTuple):
    cpu: float  # seconds, with those of its children
    wall: float
    megabytes: int  # peak resident memory of its largest process

    @staticmethod
    def total(costs: Iterable["Cost"]) -> "Cost":
        cpu, wall, megabytes = zip(*costs, strict=True)
        return Cost(sum(cpu), sum(wall), max(megabytes))

    def __str__(self) -> str:
        return f"{self.cpu:.1f} | {self.wall:.1f} | {self.megabytes:,}"


def open_plan(config: Path, pair: str) -> Plan:
    """Where the workflow has put a pair's files, from the folder that it ran in."""
    return Plan(pair, load_pairs(yaml.safe_load(config.read_bytes()))[pair])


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
        tempfile.TemporaryFile() as log,
    ):
        start = time.monotonic()
        process = subprocess.Popen(words, stdin=source, stdout=sink, stderr=log, cwd=cwd)
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.monotonic() - start, status
        if status:
            log.seek(0)
            sys.exit(f"{' '.join(words)} failed:\n{log.read()[-2000:].decode(errors='replace')}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss >> 10)


def preorder(*arguments: object) -> list[object]:
    return [sys.executable, "-m", "preorder", *arguments]


def print_table(header: str, rows: Iterable[Iterable[object]]) -> None:
    """Markdown. The header's cells are parted by `|`."""
    print(f"\n| {header} |\n{'|---' * (header.count('|') + 1)}|", flush=True)
    for cells in rows:
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
