"""Which job has made each result.

Results keep their names, and Snakemake removes a job's outputs before it runs. So a job's output is
a receipt, named like any other, and its results stay in place until their successors are whole.
"""

import json
from contextlib import suppress
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.core.files import write_json
from preorder.workflow.contents import Contents, state
from preorder.workflow.job import Job


def write_receipt(job: Job, contents: Contents) -> None:
    paths = (path for result in map(Path, job.results) for path in (result, *result.rglob("*")))
    files = sorted(path for path in paths if path.is_file() and not path.name.startswith("."))
    write_json(Path(job.output), {str(file): _mark(file, contents) for file in files})


def withdraw_if_void(job: Job, contents: Contents) -> None:
    """Remove a receipt whose results have since been replaced, edited or deleted."""
    receipt = Path(job.output)
    with suppress(OSError, ValueError, PreorderError):
        marks = json.loads(receipt.read_bytes())
        if all(_mark(Path(file), contents) == mark for file, mark in marks.items()):
            return
    receipt.unlink(missing_ok=True)


def _mark(file: Path, contents: Contents) -> str | int:
    """An array may be huge, and its checksum is in its folder's manifest, so its size will do."""
    return state(file)[0] if file.suffix == ".npy" else contents.sha256(file)
