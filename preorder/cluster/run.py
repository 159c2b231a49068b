"""Runs a job script on its node, and leaves a heartbeat and an exit code."""

import signal
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil

from preorder.cluster.attempt import Attempt, replace_text


def run(attempt: Attempt, seconds_between_beats: float, script: Path) -> int:
    if not attempt.folder.is_dir():
        sys.exit("preorder: this job was given up before it started")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    job = subprocess.Popen([script])
    try:
        code = _wait(job, attempt, seconds_between_beats)
    except KeyboardInterrupt:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _kill_children()
        code = 128 + signal.SIGTERM
    with suppress(FileNotFoundError):
        replace_text(attempt.exit_code, str(code))
    return code


def _wait(job: subprocess.Popen[bytes], attempt: Attempt, seconds_between_beats: float) -> int:
    for beat in count():
        try:
            replace_text(attempt.heartbeat, str(beat))
        except FileNotFoundError:
            _kill_children()  # given up, so a retry may be writing the same outputs
        except OSError as error:
            print(f"preorder: no heartbeat: {error}", file=sys.stderr)
        with suppress(subprocess.TimeoutExpired):
            job.wait(seconds_between_beats)
            break
    return job.returncode


def _kill_children() -> None:
    """Snakemake answers SIGTERM by finishing its step, which would then run beside the retry.

    All are stopped first, since a child that one starts just before it dies would escape.
    """
    stopped: set[psutil.Process] = set()
    while new := set(psutil.Process().children(recursive=True)) - stopped:
        stopped |= new
        _send(new, signal.SIGSTOP)
    _send(stopped, signal.SIGKILL)


def _send(processes: set[psutil.Process], number: int) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


if __name__ == "__main__":
    sys.exit(run(Attempt(Path(sys.argv[1])), float(sys.argv[2]), Path(sys.argv[3])))
