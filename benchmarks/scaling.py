"""Build `baseline` and `contextual` on a corpus and on a larger one made from it, under a cap.

    python benchmarks/scaling.py STEM FOLDER --source en --target ja --times 10

STEM is a folder with train, dev and test files. Each further copy of the training text has made-up
words in place of all but the frequent ones, so the vocabulary and the tables grow with it. No
process may allocate more than the cap, and the jobs that run together declare no more either.
"""

import re
import resource
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import yaml
from cyclopts import run
from measuring import measure, preorder, print_table

from preorder.core.files import read_lines, write_lines
from preorder.corpus.settings import TextSettings
from preorder.corpus.tokenized import tokenize_lines

FREQUENT = 200  # occurrences
STAGES = (
    *("tokenize", "prepare", "induce_classes", "align", "symmetrize", "train_preorderer"),
    *("reorder_corpus", "extract", "train_lm", "tune", "bundle"),
)


def main(
    corpus: Path,
    folder: Path,
    *,
    source: str,
    target: str,
    times: tuple[int, ...] = (1, 10),
    cap: int = 8000,
    cores: int = 1,
) -> None:
    """Print each stage's mean cost for a job, at each size. The cap is in megabytes."""
    for size in times:
        project = folder / f"times-{size}"
        if not (project / "config.yaml").exists():
            create(project, corpus, (source, target), size)
        peaks = build(project, cap, cores)
        print(f"\n{size} times the corpus")
        print_table(
            "stage | CPU seconds | wall seconds | MB allocated | MB on disk", costs(project, peaks)
        )


def create(project: Path, corpus: Path, languages: tuple[str, str], size: int) -> None:
    for language in languages:
        (train,) = corpus.glob(f"train.{language}*")
        write_lines(project / f"data/train.{language}", copies(train, language, size))
    measure(preorder("init", project))
    sets = {name: str(corpus.resolve() / name) for name in ("dev", "test")}
    settings = {
        "systems": ["baseline", "contextual"],
        "preordering": {"rounds": 1},
        "cleaning": {"drop_duplicates": False},
        "pairs": {"-".join(languages): {"train": "data/train", **sets}},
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


def build(project: Path, cap: int, cores: int) -> Counter[str]:
    """The most memory that each stage was seen to hold, besides the mapped pages of files."""
    command = ["-m", "snakemake", "all", "--cores", cores, "--resources", f"mem_mb={cap}"]
    with (project / "snakemake.log").open("ab") as log:
        workflow = subprocess.Popen(
            [sys.executable, *map(str, command), "--rerun-incomplete"],
            cwd=project,
            stdout=log,
            stderr=log,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap * 10**6,) * 2),
        )
    peaks: Counter[str] = Counter()
    while workflow.poll() is None:
        with suppress(psutil.Error):
            for job in psutil.Process(workflow.pid).children(recursive=True):
                if (words := job.cmdline())[2:4] == ["-m", "preorder"]:
                    stage, memory = words[4].replace("-", "_"), job.memory_info()
                    peaks[stage] = max(peaks[stage], memory.rss - memory.shared)
        time.sleep(0.2)
    if workflow.returncode:
        sys.exit(f"the build failed: see {project / 'snakemake.log'}")
    return peaks


def costs(project: Path, peaks: Counter[str]) -> Iterator[tuple[str, ...]]:
    seconds = defaultdict(list)
    for log in project.glob("work/logs/**/*.log"):
        if found := re.search(r"finished in (\S+) s, with (\S+) s of CPU", log.read_text()):
            seconds[log.relative_to(project).parts[2]].append(list(map(float, found.groups())))
    for stage in STAGES:
        wall, cpu = (sum(column) / len(column) for column in zip(*seconds[stage], strict=True))
        pattern = "results/*/*/model" if stage == "bundle" else f"work/steps/{stage}/*"
        outputs = list(project.glob(pattern))
        size = sum(file.stat().st_size for path in outputs for file in path.rglob("*"))
        figures = cpu, wall, peaks[stage] / 1e6, size / len(outputs) / 1e6
        yield stage, *(f"{figure:,.1f}" for figure in figures)


if __name__ == "__main__":
    run(main)
