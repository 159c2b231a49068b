"""Two threads against one, by wall time, in each step of a build that took long.

    python benchmarks/threads.py CONFIG --scratch FOLDER

Run it where the workflow has built that config, on an otherwise idle machine. Times are those of
whole commands, with their start-up, loading and saving.
"""

import shlex
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from cyclopts import run
from measuring import Cost, measure, preorder, print_table

from preorder.config.loading import load_studies
from preorder.evaluate.labels import Labelled
from preorder.report.costs import stage_costs
from preorder.workflow.contents import Contents
from preorder.workflow.graph import Graph
from preorder.workflow.job import Job
from preorder.workflow.libraries import installed
from preorder.workflow.plans.project import Project


def main(config: Path, *, scratch: Path, seconds: float = 20) -> None:
    """Run each rule's costliest job again, if it took more than so many CPU `seconds`."""
    project = Project(
        Graph(Contents(), installed), load_studies(yaml.safe_load(config.read_bytes()))
    )
    built = project.graph.upstream(job.name for job in project.targets["all"])
    jobs = {job.name: job for job in built}
    costs = stage_costs(
        Labelled(pair=job.rule, name=job.name, path=job.log) for job in jobs.values()
    )
    longest = costs[costs.cpu_seconds > seconds].drop_duplicates("pair").stage

    def row(job: Job) -> tuple[object, ...]:
        one, two = (cost_of(job, threads, scratch) for threads in (1, 2))
        return job.rule, one, two, f"{one.wall / two.wall:.2f}x"

    columns = "CPU s | wall s | MB"
    print_table(f"step | one: {columns} | two: {columns} | ratio", (row(jobs[x]) for x in longest))


def cost_of(job: Job, threads: int, scratch: Path) -> Cost:
    with TemporaryDirectory(dir=scratch) as folder:
        options = job.options | {"output": f"{folder}/output"}
        if "threads" in options.get("settings", {}):  # a network's, which is part of its model
            options["settings"] = options["settings"] | {"threads": threads}
        else:
            options["threads"] = threads
        return measure(preorder(*shlex.split(replace(job, options=options).arguments)))


if __name__ == "__main__":
    run(main)
