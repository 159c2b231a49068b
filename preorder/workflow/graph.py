"""Names each job by what it is made from: the bytes that it reads, its settings and its code.

Whether a job must run is then only a matter of whether its output exists. Two systems that ask for
the same job get the same name, so they share it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from preorder.core.digest import reachable
from preorder.workflow import libraries
from preorder.workflow.code import Sources
from preorder.workflow.contents import Contents, digest
from preorder.workflow.job import Job
from preorder.workflow.locations import RECEIPTS, STEPS

_NAME_DIGITS = 12


@dataclass(frozen=True)
class Made:
    """A job's output, or a part of it."""

    job: str
    path: str

    def __truediv__(self, part: str) -> Made:
        return replace(self, path=f"{self.path}/{part}")


@dataclass(frozen=True)
class Given:
    """An option that names outside files. They count by their bytes, wherever they lie."""

    value: Any  # as the step takes it
    identity: Any  # all that decides the result, besides the files' bytes
    files: Sequence[Path] = ()
    code: Sequence[str] = ()  # the modules that read them, if those are imported by name


def given_file(name: str) -> Given:
    path = Path(name).expanduser()
    return Given(str(path), None, [path])


@dataclass(frozen=True)
class Uses:
    """What a step depends on that neither its options nor its imports show."""

    code: Sequence[str] = ()  # modules that it imports by name
    libraries: Sequence[str] = ()  # that it imports by name
    files: Sequence[Path] = ()  # the package's own data

    def __or__(self, other: Uses) -> Uses:
        return Uses(*([*mine, *vars(other)[name]] for name, mine in vars(self).items()))


@dataclass
class _Ingredients:
    made: list[Made] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    code: list[str] = field(default_factory=list)


class Graph:
    def __init__(self, contents: Contents, versions: libraries.Versions) -> None:
        self.contents, self._versions = contents, versions
        self.jobs: dict[str, Job] = {}
        self.checks: dict[str, set[str]] = defaultdict(set)
        """For a job, the jobs that must pass before it runs, though it reads nothing of theirs."""
        self._code = cache(Sources(contents).code)

    def add(
        self,
        rule: str,
        stem: str,
        options: Mapping[str, Any],
        uses: Uses = Uses(),
        *,
        title: str | None = None,
        suffix: str = "",
        results: Mapping[str, Path] | None = None,
    ) -> Made:
        """Plan `preorder <rule>` with these options, which may hold `Made` and `Given` values.

        The `stem` must follow from the options, or else equal jobs would get two names. A step
        writes its `--output` in `work/`, or else the `results`, which are options too.
        """
        found, places = _Ingredients(code=list(uses.code)), dict(results or {})
        options = {name: value for name, value in options.items() if value is not None} | places
        passed, identity = self._split(options, found)
        data = self._digests(uses.files, found)
        modules = sorted({f"preorder.stages.{rule}", *found.code})
        code = self._code(tuple(modules))
        versions = libraries.deciding([*code.imports, *uses.libraries], self._versions)
        name = f"{stem}-{digest([rule, identity, data, code.digest, versions])[:_NAME_DIGITS]}"
        output = str((RECEIPTS if places else STEPS) / rule / f"{name}{suffix}")
        if name not in self.jobs:
            needs = list(dict.fromkeys(made.job for made in found.made))
            inputs = defaultdict(list)
            for job in map(self.jobs.__getitem__, needs):
                inputs[job.rule].append(job.output)
            self.jobs[name] = Job(
                rule=rule,
                name=name,
                title=stem if title is None else title,
                output=output,
                results=list(map(str, places.values())),
                options=passed if places else passed | {"output": output},
                needs=needs,
                inputs=dict(inputs),
                reads=list(dict.fromkeys([*(made.path for made in found.made), *found.files])),
                files=found.files,
                modules=modules,
                code=code.digest,
                libraries=versions,
            )
        return Made(name, str(places.get("output", output)))

    def identity(self, value: Any) -> str:
        """The digest that a value has as an option."""
        return digest(self._split(value, _Ingredients())[1])[:_NAME_DIGITS]

    def upstream(self, names: Iterable[str]) -> list[Job]:
        """These jobs and all that they are made from, each after what it reads."""
        reached = reachable(names, lambda name: self.jobs[name].needs)
        return [job for job in self.jobs.values() if job.name in reached]

    def _split(self, value: Any, found: _Ingredients) -> tuple[Any, Any]:
        """A value as its step takes it, and as it counts towards the job's name."""
        match value:
            case Made():
                found.made.append(value)
                return value.path, [value.job, value.path]
            case Given():
                found.code += value.code
                _, identity = self._split(value.identity, found)
                passed, _ = self._split(value.value, _Ingredients())
                return passed, [identity, self._digests(value.files, found)]
            case BaseModel():
                return (value.model_dump(mode="json"),) * 2
            case Path():
                return (str(value),) * 2
            case Mapping():
                halves = {key: self._split(item, found) for key, item in value.items()}
                return {k: h[0] for k, h in halves.items()}, {k: h[1] for k, h in halves.items()}
            case list() | tuple():
                items = [self._split(item, found) for item in value]
                return [item[0] for item in items], [item[1] for item in items]
        return value, value

    def _digests(self, files: Sequence[Path], found: _Ingredients) -> list[str]:
        found.files |= {str(file): self.contents.sha256(file) for file in files}
        return [found.files[str(file)] for file in files]
