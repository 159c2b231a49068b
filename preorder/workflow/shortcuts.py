"""Links in `work/` from the config's names to the jobs' outputs, for people to follow."""

import os
from collections.abc import Iterator
from pathlib import Path

from preorder.core.files import remove
from preorder.core.storage import MANIFEST
from preorder.workflow.graph import Made
from preorder.workflow.locations import STEPS, WORK
from preorder.workflow.plans.project import Project


def renew_shortcuts(project: Project) -> None:
    """A link dangles until its job has run, and never leads to what an earlier config made."""
    wanted = {link: os.path.relpath(made.path, link.parent) for link, made in _shortcuts(project)}
    for link in (*WORK.glob("*/*"), *WORK.glob("*/*/*")):
        if _is_shortcut(link) and str(link.readlink()) != wanted.get(link):
            link.unlink()
    for link, destination in wanted.items():
        if not link.is_symlink() and (link / MANIFEST).is_file():
            remove(link)  # a copy of the project that followed the links has made it a folder
        if not link.is_symlink() and not link.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(destination)


def _is_shortcut(link: Path) -> bool:
    return link.is_symlink() and STEPS.resolve() in link.resolve().parents


def _shortcuts(project: Project) -> Iterator[tuple[Path, Made]]:
    for study in project.studies:
        folder, corpus = WORK / study.study.name, study.corpus
        yield folder / "corpus", corpus.prepared
        yield from ((folder / "sets" / name, made) for name, made in corpus.sets.items())
        yield from ((WORK / "texts" / x.job / "tokens", x) for x in corpus.tokens.values())
        for name, system in study.systems.items():
            parts = system.aligned | system.models | system.reorderer | system.grapher
            if system.system.needs_parser:
                parts["trees"] = system.alignment.trees["trees"]
            if preorderer := system.order.preorderer:
                for job in map(project.graph.jobs.get, project.graph.jobs[preorderer.job].needs):
                    if job and job.rule == "label_samples":
                        parts["samples"] = Made(job.name, job.output)
            for part, made in parts.items():
                if isinstance(made, Made) and made.job != corpus.prepared.job:
                    yield folder / name / part, made
