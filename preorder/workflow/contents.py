"""What files hold, remembered so that an unchanged file is not read again."""

import hashlib
import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from preorder.core.errors import PreorderError
from preorder.workflow.locations import DIGESTS

# A file system's clock may tick this slowly, so a younger file could change again unnoticed.
_SETTLED_NANOSECONDS = 2 * 10**9


def state(path: Path) -> list[int]:
    """This changes with every write. A modification time can be set back, but not a change time."""
    try:
        status = path.stat()
    except OSError as error:
        raise PreorderError(f"cannot read {path}: {error.strerror}") from error
    return [status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns]


class Contents:
    def __init__(self) -> None:
        self._settled: dict[str, list[Any]] = {}
        with suppress(OSError, ValueError):
            self._settled = json.loads(DIGESTS.read_bytes())
        self._saved, self._seen = dict(self._settled), dict(self._settled)

    def sha256(self, path: Path) -> str:
        return self.remembered("sha256", path, _sha256)

    def remembered(self, question: str, path: Path, answer: Callable[[Path], Any]) -> Any:
        """`answer(path)`, which must be plain JSON and depend on the file's bytes alone."""
        key, now, before = f"{question} {path.resolve()}", time.time_ns(), state(path)
        if key not in self._seen or self._seen[key][0] != before:
            try:
                self._seen[key] = [before, answer(path)]
            except OSError as error:
                raise PreorderError(f"cannot read {path}: {error.strerror}") from error
            if now - before[-1] > _SETTLED_NANOSECONDS:
                self._settled[key] = self._seen[key]
        return self._seen[key][1]

    def save(self) -> None:
        """Several runs may do this at once. If it fails, the next run is only slower."""
        if self._settled != self._saved:
            draft = DIGESTS.with_name(f"{DIGESTS.name}.{os.getpid()}")
            with suppress(OSError):
                draft.parent.mkdir(exist_ok=True)
                draft.write_text(json.dumps(self._settled), encoding="ascii")
                draft.replace(DIGESTS)


def digest(value: object) -> str:
    """Of plain JSON values."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
