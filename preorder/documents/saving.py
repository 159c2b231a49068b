"""Writing a translated file, which may replace the user's only copy of the original."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from xopen import xopen

from preorder.core.errors import PreorderError
from preorder.core.files import COMPRESSIONS, finished


def save_whole(path: Path, content: bytes) -> None:
    """Whole or not at all. A file that is replaced keeps its permissions and its symbolic links."""
    if path.is_dir():
        raise PreorderError(f"{path} is a folder: name a file")
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(content)
        return
    real = path.resolve()
    with finished(real) as draft, draft.open("wb") as stream:
        if real.exists():
            with suppress(PermissionError):  # only root may give a file away
                os.chown(draft, real.stat().st_uid, real.stat().st_gid)
            shutil.copymode(real, draft)
        if (suffix := path.suffix.lower()) in COMPRESSIONS:
            with xopen(stream, "wb", threads=0, format=suffix[1:]) as packer:
                packer.write(content)
        else:
            stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
