"""About how long a build has left: each job's usual cost, at the pace that it has kept so far."""

import time
from collections.abc import Mapping
from pathlib import Path

from preorder.core.parallel import usable_threads
from preorder.workflow.job import Job
from preorder.workflow.resources import megabytes

_START_SECONDS = 2.0  # of any job

# CPU seconds for each megabyte of the text that a job works through, roughly as on Kyoto. That is
# the stored tokens of the training source, or a dev or test set.
_TRAINING_COSTS = {
    "prepare": 0.7,
    "parse": 12.0,
    "induce_classes": 0.2,
    "align": 1.5,
    "judge_gold": 1.7,
    "symmetrize": 0.1,
    "label_samples": 0.3,
    "reorder_corpus": 1.0,
    "extract": 0.7,
    "train_guesser": 0.3,
    "remember": 0.3,
    "train_lm": 0.3,
    "train_tuples": 0.6,
    "train_target_tags": 0.4,
    "train_source_tags": 0.2,
    "extract_patterns": 0.5,
}
_SET_COSTS = {
    "tune": 300.0,
    "calibrate": 30.0,
    "translate_set": 20.0,
    "reorder_set": 8.0,
    "score": 8.0,
}
_PREORDERER_COSTS = {"rules": 8.0, "linear": 4.0, "neural": 3.0, "contextual": 25.0}
_EPOCH_COST = 2.0  # where the config asks for many
_PREORDERER_MEGABYTES = 25  # a larger corpus is sampled
# CPU seconds for each token that a network reads.
_TOKEN_COSTS = {
    "train_joint": 0.0002,
    "train_teacher": 0.0005,
    "judge_source": 0.0002,
    "train_student": 0.0001,
}
_TOKENS_PER_MEGABYTE = 170_000
_PARSER_SECONDS = 3000.0

_ASSUMED_SECONDS = 30.0  # the pace starts as if every CPU had been at work for this long


class TimeLeft:
    def __init__(self, jobs: list[Job], known: Mapping[str, Job], cores: int | None = None) -> None:
        self._known, self._started, self._cpus = known, time.monotonic(), usable_threads(cores)
        self._left = {job.name: job for job in jobs}
        self._done: list[Job] = []
        self._costs: dict[str, float] = {}

    def finish(self, job: Job) -> None:
        self._left.pop(job.name, None)
        self._done.append(job)

    def seconds(self, running: Mapping[str, float]) -> float | None:
        """`running` has each job's start. There is no answer until the texts' sizes are known."""
        if any(job.rule in ("tokenize", "read_set") for job in self._left.values()):
            return None
        now, cpus = time.monotonic(), self._cpus
        share = min(1, cpus / max(len(running), 1))
        begun = sum(
            min(share * (now - started), 0.9 * self._cost(self._known[name]))
            for name, started in running.items()
        )
        done = sum(map(self._cost, self._done)) + begun
        pace = (done + cpus * _ASSUMED_SECONDS) / (now - self._started + _ASSUMED_SECONDS)
        return (sum(map(self._cost, self._left.values())) - begun) / pace

    def _cost(self, job: Job) -> float:
        if job.name not in self._costs:
            shards = job.options["shards"] if "shard" in job.options else 1
            self._costs[job.name] = _START_SECONDS + self._work(job) / shards
        return self._costs[job.name]

    def _work(self, job: Job) -> float:
        if job.rule in _SET_COSTS:
            return _SET_COSTS[job.rule] * megabytes(job.inputs["read_set"])
        if job.rule == "train_preorderer":
            epochs = job.options["settings"].get("epochs") or 0
            cost = max(_PREORDERER_COSTS.get(job.options["name"], 0), _EPOCH_COST * epochs)
            return cost * min(self._text_megabytes(job), _PREORDERER_MEGABYTES)
        if job.rule in _TOKEN_COSTS:
            budget = job.options.get("settings", job.options)
            tokens = budget.get("max_epochs", 1) * self._text_megabytes(job) * _TOKENS_PER_MEGABYTE
            return _TOKEN_COSTS[job.rule] * min(tokens, budget["tokens"])
        if job.rule == "train_parser":
            return _PARSER_SECONDS
        return _TRAINING_COSTS.get(job.rule, 0) * self._text_megabytes(job)

    def _text_megabytes(self, job: Job) -> float:
        """A job's first input leads back to the text that it works through."""
        while job.rule != "tokenize" and job.needs:
            job = self._known[job.needs[0]]
        shards = job.options.get("shards", 1) if job.rule == "tokenize" else 1
        return shards * megabytes([job.output]) if Path(job.output).exists() else 0
