"""Inside a job: holds the step to the recipe that its output is named after."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.core.files import remove
from preorder.workflow.code import Sources
from preorder.workflow.contents import Contents, state
from preorder.workflow.job import Job
from preorder.workflow.libraries import installed
from preorder.workflow.receipts import write_receipt


@contextmanager
def following(recipe: Path) -> Iterator[None]:
    """A build can take hours, in which a file may be replaced or the code edited."""
    job, contents = Job.load(recipe), Contents()
    states = {file: state(Path(file)) for file in job.files}
    for file, sha256 in job.files.items():
        if contents.sha256(Path(file)) != sha256:
            raise _changed(file)
    if Sources(contents).code(job.modules).digest != job.code:
        raise _changed("preorder's code")
    for library, version in job.libraries.items():
        if (installed(library) or "").partition("+")[0] != version.partition("+")[0]:
            raise _changed(f"the version of {library}")
    yield
    for file, before in states.items():
        if not Path(file).exists() or state(Path(file)) != before:
            remove(Path(job.output))
            raise _changed(file)
    if job.results:
        write_receipt(job, contents)


def _changed(what: str) -> PreorderError:
    return PreorderError(f"{what} has changed since the build began: start it again")
