"""The generic profile on stand-ins for a scheduler's commands."""

import os
from pathlib import Path

HERE = Path(__file__).parent
ARGUMENTS = ("--profile", "profiles/generic", "--seconds-between-status-checks", 1)


def path_with_scheduler(qstat):
    folders = [HERE, HERE / "listing"] if qstat else [HERE]
    return os.pathsep.join([*map(str, folders), os.environ["PATH"]])
