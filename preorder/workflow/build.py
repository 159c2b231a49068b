"""Hands the plan to Snakemake. Only this module and `scheduling` know its objects."""

import logging
import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from preorder.config.loading import load_studies
from preorder.config.locations import PACKAGE
from preorder.core.digest import reachable
from preorder.core.errors import PreorderError
from preorder.workflow import conda, libraries
from preorder.workflow.contents import Contents
from preorder.workflow.graph import Graph
from preorder.workflow.job import Job, recipe_path
from preorder.workflow.leftovers import leftovers
from preorder.workflow.locations import RECIPE_VARIABLE, RESULTS, WORK
from preorder.workflow.plans.project import Project
from preorder.workflow.progress import Progress
from preorder.workflow.receipts import withdraw_if_void
from preorder.workflow.resources import block_words, machine_megabytes, megabytes, scaled
from preorder.workflow.scheduling import Scheduling
from preorder.workflow.shortcuts import renew_shortcuts

# These are quick and apt to fail, so every other job waits for them.
_FIRST = ("fetch_parser", "fetch_encoder", "check_corpus", "import_translation")
_TRAINING_THREADS = 4  # for a trainer whose settings leave them free


class Build:
    """The main process plans every job. A cluster's job reads only its own stored recipe."""

    def __init__(self, workflow: Any, config: dict[str, Any], ancient: Callable[[str], str]):
        self._workflow, self._ancient = workflow, ancient
        self._scheduling = Scheduling(workflow)
        self._jobs: dict[str, Job] = {}
        self._first: list[str] = []
        self._waiting: set[str] = set()
        self._forced: set[str] = set()  # outputs
        methods = workflow.deployment_settings.deployment_method
        self._in_conda = "conda" in {method.name.lower() for method in methods}
        self._launcher = self._make_launcher()
        if workflow.is_main_process:
            with _mistakes_alone():
                self._plan(config)
            self._progress = Progress(self._jobs)
            self._take_over()

    def job(self, wildcards: Any) -> Job:
        if self._workflow.is_main_process:
            return self._jobs[wildcards.name]
        return Job.load(recipe_path(wildcards.name))

    def target(self, name: str) -> Callable[[Any], list[str]]:
        return lambda _: [job.output for job in self._project.targets[name]]

    def result(self, path: str) -> Callable[[Any], list[str]]:
        """What a rule of the user's own must wait for, before it reads this part of `results/`."""
        return lambda _: [job.output for job in self._publishers(path)] or [path]

    def made_by(self, *rules: str) -> Callable[[Any], list[str]]:
        """The outputs of these rules that a job reads. Their names decide, so dates must not."""

        def paths(wildcards: Any) -> list[str]:
            found = [path for rule in rules for path in self.job(wildcards).inputs.get(rule, [])]
            return [path if path in self._forced else self._ancient(path) for path in found]

        return paths

    def checks(self, wildcards: Any) -> list[str]:
        """The early jobs that must pass before this one starts."""
        return list(map(self._ancient, self._first)) if wildcards.name in self._waiting else []

    def call(self, wildcards: Any, input: Iterable[str]) -> str:
        job = self.job(wildcards)
        if absent := {path for paths in job.inputs.values() for path in paths} - set(input):
            raise ValueError(f"rule {job.rule} must list {', '.join(absent)} among its inputs")
        return f"{RECIPE_VARIABLE}={shlex.quote(str(job.recipe))} {self._launcher} {job.arguments}"

    def up_to(self, threads: int) -> Callable[[Any], int]:
        """For a step whose result is the same on any number of threads."""
        return lambda _: self._scheduling.threads(threads)

    def own_threads(self, wildcards: Any) -> int:
        """A network trains on as many as its settings say. More would keep other jobs waiting."""
        return self.job(wildcards).options["settings"].get("threads", _TRAINING_THREADS)

    def needs(
        self,
        mem_mb: tuple[float, float] = (500, 0),
        minutes: tuple[float, float] = (10, 0),
        block_mb: float = 0,
    ) -> dict[str, Callable[..., int]]:
        """A rule's resources, each as a base and an amount for every megabyte that it reads.

        `block_mb` is further memory, for each million words of the block that it works on.
        """

        # Taking `input` makes Snakemake ask again once the inputs exist.
        def memory(wildcards: Any, input: Any, attempt: int) -> int:
            job, (base, per_megabyte) = self.job(wildcards), mem_mb
            base += block_mb and block_mb * block_words(job.options) / 1e6
            wanted = scaled(base, per_megabyte, job.reads, attempt)
            return min(wanted, machine_megabytes()) if self._workflow.local_exec else wanted

        def runtime(wildcards: Any, input: Any, attempt: int) -> int:
            return scaled(*minutes, self.job(wildcards).reads, attempt)

        return {"mem_mb": memory, "runtime": runtime}

    def leftovers(self, _: Any) -> dict[str, Any]:
        paths = list(map(str, leftovers(self._project)))
        return {"paths": paths, "count": len(paths), "megabytes": round(megabytes(paths))}

    def start(self) -> None:
        """Also keeps a local run within the machine's memory, however many cores it is told of."""
        workflow = self._workflow
        if workflow.local_exec and "mem_mb" not in workflow.global_resources:
            workflow.register_resource("mem_mb", machine_megabytes())
        self._scheduling.start()
        if self._is_brief:
            names = (job.wildcards_dict.get("name") for job in workflow.dag.needrun_jobs())
            cores = workflow.resource_settings.cores if workflow.local_exec else None
            self._progress.start([self._jobs[name] for name in names if name in self._jobs], cores)

    def succeed(self) -> None:
        self._progress.flush()
        if any(job.rule.name == "summarize" for job in self._workflow.dag.jobs):
            comparison = (RESULTS / "comparison.txt").read_text(encoding="utf-8")
            print(f"\n{comparison}", flush=True)

    def fail(self) -> None:
        self._progress.explain_failure()

    def _plan(self, config: dict[str, Any]) -> None:
        studies = load_studies(config, origins=sorted(set(map(Path, self._workflow.configfiles))))
        contents = Contents()
        graph = Graph(contents, conda.pinned() if self._in_conda else libraries.installed)
        self._project, self._jobs = Project(graph, studies), graph.jobs
        for job in self._project.publishers:
            withdraw_if_void(job, contents)
        contents.save()

    def _take_over(self) -> None:
        """Snakemake reads its targets only after the Snakefile, and has no public hook there."""
        prepare_dag = self._workflow._prepare_dag

        def aim_and_prepare_dag(*arguments: Any, **options: Any) -> None:
            self._aim(self._workflow.dag_settings)
            prepare_dag(*arguments, **options)
            self._overrule(self._workflow.persistence)

        self._workflow._prepare_dag = aim_and_prepare_dag
        logger = logging.getLogger("snakemake.logging")
        logger.addFilter(self._progress.observe)
        for handler in logger.handlers:
            if self._is_brief and handler.name == "DefaultStreamHandler":
                handler.addFilter(self._progress.lets_through)

    def _aim(self, request: Any) -> None:
        """Turn the targets into jobs, and find the ones that must go first."""
        for setting in ("targets", "forcerun", "until"):
            names = getattr(request, setting)
            outputs = (path for name in names for path in self.result(name)(None))
            setattr(request, setting, frozenset(outputs))
        self._find_forced(request.forcerun)
        self._find_first(request.targets or {self._workflow.default_target})
        if self._workflow.executor_plugin and not self._workflow.dryrun:
            self._progress.silence()
            renew_shortcuts(self._project)
            for job in self._jobs.values():
                if not job.recipe.exists() or Job.load(job.recipe) != job:
                    job.save()

    def _overrule(self, records: Any) -> None:
        """Snakemake's records of earlier runs decide only for rules of the user's own."""

        def answer(has_changed: Callable[..., Any], job: Any, **options: Any) -> Any:
            is_ours = job.wildcards_dict.get("name") in self._jobs
            return () if is_ours else has_changed(job, **options)

        for part in ("params", "input", "code", "software_stack"):
            question = f"{part}_changed"
            setattr(records, question, partial(answer, getattr(records, question)))

    def _publishers(self, target: str) -> list[Job]:
        path = Path(os.path.relpath(target))
        return [
            job
            for job in self._project.publishers
            if any(path.is_relative_to(x) or Path(x).is_relative_to(path) for x in job.results)
        ]

    def _find_forced(self, forced: set[str]) -> None:
        """A forced job may give other bytes under the same name, so what reads it runs too."""
        for job in self._jobs.values():
            read = {path for paths in job.inputs.values() for path in paths}
            if {job.rule, job.output} & forced or read & self._forced:
                self._forced.add(job.output)

    def _find_first(self, targets: set[str]) -> None:
        """Only a job that has to run anyway may wait for another, or waiting would rerun it."""
        graph, goals = self._project.graph, self._project.targets
        wanted = [job for target in targets for job in goals.get(target, [])]
        wanted += [job for job in self._jobs.values() if job.output in targets]
        for target in targets - {"clean", *goals}:
            wanted += goals["all"] if self._workflow.is_rule(target) else []

        def missing(names: Iterable[str]) -> list[str]:
            return [name for name in names if not Path(self._jobs[name].output).exists()]

        needed = reachable(
            missing(job.name for job in wanted),
            lambda name: missing([*self._jobs[name].needs, *graph.checks[name]]),
        )
        first = sorted(name for name in needed if self._jobs[name].rule in _FIRST)
        self._first = [self._jobs[name].output for name in first]
        self._waiting = needed - {job.name for job in graph.upstream(first)}

    @property
    def _is_brief(self) -> bool:
        """Any of Snakemake's own flags for its output brings back its own account."""
        output = self._workflow.output_settings
        flags = ("dryrun", "verbose", "printshellcmds", "quiet", "debug_dag", "show_failed_logs")
        return not output.log_handler_settings and not any(getattr(output, x) for x in flags)

    def _make_launcher(self) -> str:
        """How a job starts `preorder`. A conda environment borrows the package that is running."""
        if not self._in_conda:
            return f"{shlex.quote(sys.executable)} -P -m preorder"
        link = WORK / ".python-path/preorder"
        if link.resolve() != PACKAGE:
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(PACKAGE)
        return f"PYTHONPATH={link.parent} python -P -m preorder"


@contextmanager
def _mistakes_alone() -> Iterator[None]:
    """Show a mistake of the user's as its message, with no traceback."""
    try:
        yield
    except PreorderError as error:
        print(f"preorder: {error}", file=sys.stderr, flush=True)
        sys.exit(1)
