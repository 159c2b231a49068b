"""The files through which a submitted job and the submitting host hear of each other."""

import shlex
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

RECORDS = Path(".snakemake/cluster")


class Attempt(NamedTuple):
    """One submission of a job. Once its folder is gone, it stops or never starts."""

    folder: Path

    @property
    def heartbeat(self) -> Path:
        """A number that grows while the job runs. The hosts' clocks need not agree."""
        return self.folder / "heartbeat"

    @property
    def exit_code(self) -> Path:
        return self.folder / "exit-code"

    @property
    def observations(self) -> Path:
        """What the status checks have seen so far."""
        return self.folder / "observations.json"


def attempt_link(job_id: str) -> Path:
    """Leads to the attempt's folder, since a status check is told only the scheduler's id."""
    return RECORDS / f"job-{quote(job_id, safe='')}"


def module_command(module: str, *arguments: object) -> str:
    """A shell command that runs a module with this Python, whatever is on PATH."""
    return shlex.join([sys.executable, "-P", "-m", module, *map(str, arguments)])


def replace_text(path: Path, text: str) -> None:
    """A reader on another host sees the old text or the new, never a part."""
    partial = path.with_suffix(".partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
