"""Submits a job script so that it runs under `preorder.cluster.run`."""

import shlex
import subprocess
import sys
import tempfile
from itertools import takewhile
from pathlib import Path

from preorder.cluster.attempt import Attempt, attempt_link, module_command


def submit_command(command: str, seconds: float) -> str:
    """A profile's `cluster-generic-submit-cmd`. `seconds` is the time between status checks."""
    return module_command("preorder.cluster.submit", command, seconds)


def submit(command: str, seconds: float, script: Path) -> str:
    """Returns the scheduler's id for the job."""
    # Snakemake removes the script's folder when it ends.
    attempt = Attempt(Path(tempfile.mkdtemp(dir=script.parent)))
    lines = script.read_text(encoding="utf-8").splitlines()
    directives = takewhile(lambda line: not line or line.startswith("#"), lines)
    runner = module_command("preorder.cluster.run", attempt.folder, seconds / 4, script)
    watched = attempt.folder / script.name
    watched.write_text("\n".join([*directives, f"exec {runner}\n"]), encoding="utf-8")
    watched.chmod(0o700)

    command = f"{command} {shlex.quote(str(watched))}"
    done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, text=True)
    job_id = done.stdout.strip().partition("\n")[0].strip()
    if done.returncode or not job_id:
        outcome = f"ended with code {done.returncode}" if done.returncode else "printed no job id"
        sys.exit(f"preorder: `{command}` {outcome}\n{done.stdout}".strip())
    link = attempt_link(job_id)
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(attempt.folder)
    return job_id


if __name__ == "__main__":
    print(submit(sys.argv[1], float(sys.argv[2]), Path(sys.argv[3]).absolute()))
