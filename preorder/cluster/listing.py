"""The scheduler's list of jobs, fetched once for all the status checks of a period."""

import json
import re
import subprocess
import time
from typing import NamedTuple

from preorder.cluster.attempt import RECORDS, replace_text

_LATEST = RECORDS / "listing.json"
_TIMEOUT_SECONDS = 60
# Jobs that are listed but will not run: Torque's completed and PBS's finished ones, whose state
# is the last column but one, and Grid Engine's that failed to start.
_OVER = re.compile(r"\s[CF]\s+\S+\s*$|\sE[hR]*qw\s")


class Listing(NamedTuple):
    time: float
    jobs: list[str] | None  # the numbers of those waiting or running; None without an answer


def latest_listing(command: str, seconds: float) -> Listing:
    """Runs the command unless it was run in the last `seconds`, with or without success."""
    if _LATEST.exists():
        listing = Listing(*json.loads(_LATEST.read_text()))
        if 0 <= time.time() - listing.time < seconds:
            return listing
    jobs = _ask(command) if command else None
    listing = Listing(time.time(), jobs)
    replace_text(_LATEST, json.dumps(listing))
    return listing


def live_jobs(printed: str) -> list[str]:
    """Each job's line starts with its id."""
    lines = [line for line in printed.splitlines() if line.strip() and not _OVER.search(line)]
    return [job_number(line.split()[0]) for line in lines]


def job_number(job_id: str) -> str:
    """`123` for `123.server`, which a listing may cut short, or for `Job <123> is submitted`."""
    number = re.search(r"\d+", job_id)
    return number[0] if number else job_id


def _ask(command: str) -> list[str] | None:
    try:
        done = subprocess.run(
            command, shell=True, capture_output=True, check=True, timeout=_TIMEOUT_SECONDS
        )
    except subprocess.SubprocessError:
        return None
    return live_jobs(done.stdout.decode(errors="replace"))
