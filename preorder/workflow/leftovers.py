"""What the workflow has made for earlier configs, data or code."""

from collections.abc import Iterator
from pathlib import Path

from preorder.workflow.locations import EXCLUSIONS, LOGS, RECEIPTS, RECIPES, STEPS, WORK
from preorder.workflow.plans.project import Project


def leftovers(project: Project) -> list[Path]:
    """Only the workflow's own folders are searched, and a file that the config names is spared."""
    jobs = project.graph.jobs.values()
    kept = {Path(file).absolute() for job in jobs for file in _files(job.output, *job.files)}
    kept |= {path.absolute() for job in jobs for path in (job.log, job.recipe)}
    kept |= {parent for path in kept for parent in path.parents}
    found = [
        *(path for folder in (STEPS, RECEIPTS) for path in folder.glob("*/*")),
        *LOGS.glob("*/*.log"),
        *RECIPES.glob("*"),
        *EXCLUSIONS.glob("*"),
        *(folder for folder in WORK.glob("texts/*") if not any(folder.iterdir())),
    ]
    return sorted(path for path in found if path.absolute() not in kept)


def _files(output: str, *others: str) -> Iterator[str | Path]:
    """A job that was killed goes on from its checkpoints, and one that is running has a draft."""
    yield from (output, *others)
    for prefix in (".checkpoints", ".unfinished"):
        yield Path(output).with_name(f"{prefix}.{Path(output).name}")
