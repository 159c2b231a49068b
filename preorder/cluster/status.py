"""Tells Snakemake whether a job is running, has succeeded or has failed.

A job that ends by itself leaves its exit code. One that is killed, or deleted from the queue, is
known by its silence: no heartbeat, and no line in the scheduler's list.
"""

import json
import sys
from dataclasses import asdict, dataclass
from typing import Literal

from preorder.cluster.attempt import Attempt, attempt_link, module_command, replace_text
from preorder.cluster.listing import Listing, job_number, latest_listing

# At 20 seconds apart these span a minute, for which NFS may hide a job's exit code.
SILENT_CHECKS = 4


@dataclass
class Observations:
    checked_at: float = 0
    heartbeat: str = ""
    ever_listed: bool = False
    silent_checks: int = 0

    def add(self, listing: Listing, job_id: str, heartbeat: str) -> None:
        if listing.time == self.checked_at:
            return
        listed = job_number(job_id) in (listing.jobs or ())
        self.ever_listed |= listed
        if listed or heartbeat != self.heartbeat:
            self.silent_checks = 0
        # A waiting or suspended job is silent too. So where the scheduler has answered before,
        # wait until it answers again, and elsewhere judge only the jobs that have started.
        elif listing.jobs is not None or (heartbeat and not self.ever_listed):
            self.silent_checks += 1
        self.checked_at, self.heartbeat = listing.time, heartbeat


def status_command(list_command: str, seconds: float) -> str:
    """A profile's `cluster-generic-status-cmd`. It runs `list_command` every `seconds` at most."""
    return module_command("preorder.cluster.status", list_command, seconds)


def status(
    list_command: str, seconds: float, job_id: str
) -> Literal["running", "success", "failed"]:
    link = attempt_link(job_id)
    if not link.is_symlink():
        sys.exit(
            f"preorder: job {job_id} cannot be watched. Give the submit command as the profile's "
            "`submit`, and leave `cluster-generic-submit-cmd` as it is"
        )
    attempt = Attempt(link.readlink())
    if attempt.exit_code.exists():
        link.unlink()
        return "success" if attempt.exit_code.read_text() == "0" else "failed"
    if not _is_gone(attempt, job_id, latest_listing(list_command, seconds)):
        return "running"
    print(f"preorder: job {job_id} was killed, or deleted from the queue", file=sys.stderr)
    attempt.folder.rename(f"{attempt.folder}-withdrawn")
    link.unlink()
    return "failed"


def _is_gone(attempt: Attempt, job_id: str, listing: Listing) -> bool:
    file = attempt.observations
    seen = Observations(**json.loads(file.read_text())) if file.exists() else Observations()
    try:
        heartbeat = attempt.heartbeat.read_text()
    except OSError:  # not started, or NFS lost the file while it was being replaced
        heartbeat = seen.heartbeat
    seen.add(listing, job_id, heartbeat)
    replace_text(file, json.dumps(asdict(seen)))
    return seen.silent_checks >= SILENT_CHECKS


if __name__ == "__main__":
    print(status(sys.argv[1], float(sys.argv[2]), sys.argv[3]))
