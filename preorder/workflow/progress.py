"""A line for each finished step, in place of Snakemake's own account."""

import logging
import re
import sys
import threading
import time
from collections.abc import Iterable
from pathlib import Path

from preorder.workflow.job import Job
from preorder.workflow.time_left import TimeLeft

_GATHERING_SECONDS = 0.5  # for the jobs that a finished one sets off to start
_QUIET_SECONDS = 120
_MOST_NAMED, _LOG_LINES = 2, 20

# A failed step's own message says it better.
_RESTATED = re.compile(r"CalledProcessError|job execution failed|did not complete successfully")
_INTERRUPTED = "Terminating processes on user request"


class Progress:
    def __init__(self, jobs: dict[str, Job]) -> None:
        self._failed: dict[str, Job] = {}
        self._interrupted = False
        self._jobs, self._time_left = jobs, TimeLeft([], jobs)
        self._executing, self._total, self._done = False, 0, 0
        self._running: dict[int, tuple[Job, float]] = {}  # by Snakemake's id, with its start
        self._ended: list[str] = []
        self._lock, self._news = threading.RLock(), threading.Event()

    def silence(self) -> None:
        """Snakemake is about to run jobs, and not just to answer a question."""
        self._executing = True

    def start(self, jobs: list[Job], cores: int | None) -> None:
        self._total, self._time_left = len(jobs), TimeLeft(jobs, self._jobs, cores)
        if jobs:
            _say(f"{len(jobs)} step{'s' * (len(jobs) > 1)} to run. Each has a log in work/logs.")
            threading.Thread(target=self._report, daemon=True).start()

    def observe(self, record: logging.LogRecord) -> bool:
        """A filter for Snakemake's logger that drops nothing."""
        details = vars(record)
        with self._lock:
            self._interrupted |= str(record.msg).startswith(_INTERRUPTED)
            match details.get("event"):
                case "job_info" if job := self._jobs.get(details["wildcards"].get("name")):
                    self._running[details["jobid"]] = job, time.monotonic()
                case "job_finished":
                    self._end(details["job_id"], failed=False)
                case "job_error":
                    record.is_step = details["jobid"] in self._running
                    self._end(details["jobid"], failed=True)
        return True

    def lets_through(self, record: logging.LogRecord) -> bool:
        """A filter for the terminal. Snakemake's log file still gets everything."""
        details = vars(record)
        if details.get("event") in ("workflow_started", "group_error") or details.get("is_step"):
            return False
        message = str(record.msg)
        if not self._executing or message.startswith("Nothing to be done"):
            return True
        return record.levelno >= logging.WARNING and not (self._total and _RESTATED.search(message))

    def flush(self) -> None:
        with self._lock:
            if self._total and (ended := self._ended):
                self._ended = []
                _say("\n".join([*ended[:-1], ended[-1] + self._outlook()]))

    def explain_failure(self) -> None:
        self.flush()
        is_fault = self._failed or not self._interrupted
        advice = "Fix the cause and run" if is_fault else "Interrupted. To go on, run"
        _say(_causes(self._failed.values()))
        _say(f"{advice} the same command again: finished steps are kept.")

    def _end(self, number: int, failed: bool) -> None:
        if number not in self._running:
            return
        job, started = self._running.pop(number)
        if failed and self._interrupted:
            outcome = "stopped"
        elif failed:
            self._failed[job.name], outcome = job, "FAILED"
        else:
            self._failed.pop(job.name, None)
            self._done, outcome = self._done + 1, _duration(time.monotonic() - started)
            self._time_left.finish(job)
        self._ended.append(f"{self._count()} {_named(job)}: {outcome}")
        self._news.set()

    def _report(self) -> None:
        while True:
            if self._news.wait(_QUIET_SECONDS):
                time.sleep(_GATHERING_SECONDS)
                self._news.clear()
                self.flush()
            else:
                with self._lock:
                    _say(self._count() + self._outlook())

    def _count(self) -> str:
        return f"[{self._done:{len(str(self._total))}}/{self._total}]"

    def _outlook(self) -> str:
        if not (running := list(self._running.values())):
            return ""
        names = [_named(job) for job, _ in running[:_MOST_NAMED]]
        names += [f"{len(running) - _MOST_NAMED} more"] * (len(running) > _MOST_NAMED)
        left = self._time_left.seconds({job.name: started for job, started in running})
        rough = "" if left is None or self._failed else f" | about {_rough(left)} left"
        return f"{rough} | running {'; '.join(names)}"


def _causes(failed: Iterable[Job]) -> str:
    """Each failed step's own message, or else the end of its log."""
    said: dict[str, Path] = {}
    for job in failed:
        text = job.log.read_text(errors="replace") if job.log.exists() else ""
        if message := re.search(r"preorder: .*", text, re.DOTALL):
            cause = message[0].strip()
        else:
            last = "\n".join(text.splitlines()[-_LOG_LINES:])
            cause = f"{_named(job)} was killed, perhaps for memory or time, or it crashed.\n{last}"
        said.setdefault(cause.strip(), job.log)
    return "".join(f"\n{cause}\n(from {log})\n" for cause, log in said.items())


def _named(job: Job) -> str:
    return f"{job.rule} {job.title}".strip()


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def _rough(seconds: float) -> str:
    if seconds < 55:
        return f"{max(10, round(seconds, -1)):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
