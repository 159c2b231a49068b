"""One run of one step, as plain data. Stored as JSON, it is the job's recipe."""

import json
import shlex
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from preorder.core.files import write_json
from preorder.workflow.locations import LOGS, RECIPES


@dataclass(frozen=True)
class Job:
    rule: str
    name: str  # a readable stem, and a digest of all that decides the result
    title: str  # for a person who follows the build
    output: str  # what Snakemake waits for: the step's output, or the receipt for its results
    results: list[str]  # the files and folders that it writes in `results/`
    options: dict[str, Any]  # of its command
    needs: list[str]  # the names of the jobs that it reads from
    inputs: dict[str, list[str]]  # their outputs, by rule
    reads: list[str]  # the very files and folders that it opens
    files: dict[str, str]  # the SHA-256 of each file that no job has made
    modules: list[str]
    code: str  # their digest
    libraries: dict[str, str]

    @property
    def log(self) -> Path:
        return LOGS / self.rule / f"{self.name}.log"

    @property
    def recipe(self) -> Path:
        return recipe_path(self.name)

    @property
    def arguments(self) -> str:
        """The subcommand and its options, quoted for a shell."""
        words = [self.rule.replace("_", "-")]
        for name, value in self.options.items():
            for item in value if isinstance(value, list) else [value]:
                text = item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
                words.append(f"--{name.replace('_', '-')}={text}")
        return shlex.join(words)

    def save(self) -> None:
        write_json(self.recipe, asdict(self))

    @staticmethod
    def load(recipe: Path) -> Job:
        return Job(**json.loads(recipe.read_bytes()))


def recipe_path(name: str) -> Path:
    return RECIPES / f"{name}.json"
