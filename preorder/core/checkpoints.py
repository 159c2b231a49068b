"""Lets a long stage that was killed go on from its last finished step."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from preorder.core import storage

Arrays = dict[str, np.ndarray]
Resume = Callable[[str, Callable[[], Arrays]], Arrays]
"""`resume(name, step)` gives what `step()` gave in an earlier run, or else runs it."""


def from_scratch(_name: str, step: Callable[[], Arrays]) -> Arrays:
    return step()


@contextmanager
def checkpoints(output: Path, inputs: Iterable[Path | None], *recipe: object) -> Iterator[Resume]:
    """Keep steps beside `output` until the stage succeeds.

    They are reused only with the same stored `inputs` and the same `recipe`: settings and code.
    """
    fingerprint = hashlib.sha256(repr(recipe).encode())
    for path in filter(None, inputs):
        fingerprint.update((path / storage.MANIFEST).read_bytes())
    folder = output.with_name(f".checkpoints.{output.name}")

    def resume(name: str, step: Callable[[], Arrays]) -> Arrays:
        path = folder / fingerprint.hexdigest()[:16] / name
        if path.exists():
            return storage.load(path, "checkpoint").arrays
        arrays = step()
        storage.save(path, "checkpoint", arrays)
        return arrays

    yield resume
    shutil.rmtree(folder, ignore_errors=True)
