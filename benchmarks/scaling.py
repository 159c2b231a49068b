"""Build systems on a corpus and on larger ones made from it, with every job under a memory cap.

    python benchmarks/scaling.py CORPUS FOLDER --source en --target ja --times 1 --times 10 \\
        --systems contextual --cap 2000

CORPUS is a folder with train, dev and test files. Each further copy of the training text has
made-up words in place of all but the frequent ones, so the vocabulary and the tables grow with it.
No process may allocate more than the cap. The run also fails if a job's peak resident memory, which
counts the pages of mapped files too, is above it.
"""

import re
import resource
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from cyclopts import run
from measuring import measure, preorder, print_table

from preorder.core.files import read_lines, write_lines
from preorder.corpus.settings import TextSettings
from preorder.corpus.tokenized import tokenize_lines
from preorder.workflow.resources import megabytes

FREQUENT = 200  # occurrences
USAGE = re.compile(r"with (\S+) s of CPU time and (\d+) MB of memory")


class Cost(NamedTuple):
    name: str  # of the step
    jobs: int
    cpu: float  # seconds, of them all
    peak: float  # resident megabytes, of the largest
    disk: float


def main(
    corpus: Path,
    folder: Path,
    *,
    source: str,
    target: str,
    times: tuple[int, ...] = (1, 10),
    systems: tuple[str, ...] = ("baseline", "contextual"),
    cap: int = 2000,
    cores: int = 1,
) -> None:
    """Print each step's cost at each size. The cap is in megabytes. A stopped run goes on."""
    for size in times:
        project = folder / f"times-{size}"
        if not (project / "config.yaml").exists():
            create(project, corpus, (source, target), size)
        configure(project, corpus, f"{source}-{target}", systems)
        build(project, cap, cores)
        steps = costs(project)
        print(f"\n{size} times the corpus")
        print_table(
            "step | jobs | CPU seconds | the same for each copy | peak MB | MB on disk",
            (
                (name, str(jobs), *(f"{x:,.0f}" for x in (cpu, cpu / size, peak, disk)))
                for name, jobs, cpu, peak, disk in steps
            ),
        )
        if over := [step.name for step in steps if step.peak > cap]:
            sys.exit(f"over the cap of {cap:,} MB: {', '.join(over)}")


def create(project: Path, corpus: Path, languages: tuple[str, str], size: int) -> None:
    for language in languages:
        (train,) = corpus.glob(f"train.{language}*")
        write_lines(project / f"data/train.{language}", copies(train, language, size))
    measure(preorder("init", project))


def configure(project: Path, corpus: Path, pair: str, systems: tuple[str, ...]) -> None:
    sets = {name: str(corpus.resolve() / name) for name in ("dev", "test")}
    settings = {
        "systems": list(systems),
        "preordering": {"rounds": 1},
        "cleaning": {"drop_duplicates": False},
        "pairs": {pair: {"train": "data/train", **sets}},
    }
    (project / "config.yaml").write_text(yaml.safe_dump(settings))


def copies(train: Path, language: str, size: int) -> Iterator[str]:
    yield from read_lines(train)
    if size == 1:
        return
    tokenized = tokenize_lines(read_lines(train), language, TextSettings())
    text, random = tokenized.text, np.random.default_rng(len(tokenized.glued))
    rare = text.word_counts() < FREQUENT
    for _ in range(1, size):
        letters = random.integers(ord("a"), ord("z") + 1, (len(rare), 7), np.uint8)
        made_up = (f" {word.decode()} " for word in letters.view("S7").ravel())
        words = [
            new if is_rare else old
            for old, new, is_rare in zip(text.vocabulary.words, made_up, rare, strict=True)
        ]
        for ids, glued in zip(text.sentences.to_lists(), tokenized.glued_rows(), strict=True):
            yield "".join(
                words[i] if touches else f" {words[i]}"
                for i, touches in zip(ids, glued, strict=True)
            )


def build(project: Path, cap: int, cores: int) -> None:
    command = ["-m", "snakemake", "all", "--cores", str(cores), "--rerun-incomplete"]
    with (project / "snakemake.log").open("ab") as log:
        workflow = subprocess.run(
            [sys.executable, *command],
            cwd=project,
            stdout=log,
            stderr=log,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap * 10**6,) * 2),
            check=False,
        )
    if workflow.returncode:
        sys.exit(f"the build failed: see {project / 'snakemake.log'}")


def costs(project: Path) -> list[Cost]:
    """From the line that each job logs last, in the order in which the steps finished."""
    usages = defaultdict(list)
    for log in sorted(project.glob("work/logs/*/*.log"), key=lambda file: file.stat().st_mtime):
        if found := USAGE.search(log.read_text()):
            usages[log.parent.name].append((float(found[1]), int(found[2]) * 2**20 / 1e6))
    steps = []
    for name, jobs in usages.items():
        seconds, peaks = zip(*jobs, strict=True)
        outputs = project.glob("results/*/*/model" if name == "bundle" else f"work/steps/{name}/*")
        steps.append(Cost(name, len(jobs), sum(seconds), max(peaks), megabytes(map(str, outputs))))
    return steps


if __name__ == "__main__":
    run(main)
