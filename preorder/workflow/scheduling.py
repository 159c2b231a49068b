"""Keeps the cores of a run busy with its jobs, through two hooks in Snakemake's scheduler."""

from collections.abc import Collection
from typing import Any

# These run for minutes or hours, on as few threads as their settings say.
_TRAINERS = ("train_preorderer", "train_teacher", "train_student", "train_joint", "train_parser")


class Scheduling:
    def __init__(self, workflow: Any) -> None:
        self._workflow, self._held = workflow, 0  # cores, by the trainers that run here

    def threads(self, most: int) -> int:
        """A job that asked for all the cores would wait for a trainer, and leave the rest idle."""
        return max(1, min(most, self._workflow.cores - self._held)) if self._held else most

    def start(self) -> None:
        scheduler = self._workflow.scheduler
        self._select, self._wake = scheduler.job_selector, scheduler._schedule_reevalutation
        scheduler._schedule_reevalutation = self._wake_if_held_back
        if self._workflow.local_exec:
            scheduler.job_selector = self._select_beside_trainers

    def _select_beside_trainers(self, ready: Collection[Any]) -> Collection[Any]:
        if (held := _trainers_cores(self._workflow.scheduler.running)) != self._held:
            self._held = held
            for job in ready:  # so that each is asked again
                job._resources = job._scheduler_resources = None
        selected = self._select(ready)
        if _trainers_cores(selected):
            self._wake(0)
        return selected

    def _wake_if_held_back(self, delay: int) -> None:
        """Each pass of the scheduler orders another in a second, so that every finished job would
        add a pass to each later second. After 200 jobs those take half a core."""
        limiter, dag = self._workflow.scheduler.job_rate_limiter, self._workflow.dag
        if dag.has_unfinished_queue_input_jobs() or not limiter.get_free_jobs():
            self._wake(delay)


def _trainers_cores(jobs: Collection[Any]) -> int:
    return sum(job.threads for job in jobs if job.name in _TRAINERS)
