"""File names and bytes, whatever the compression."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from xopen import xopen

from preorder.core.errors import PreorderError

COMPRESSIONS = (".gz", ".xz", ".bz2", ".zst")


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def format_suffix(path: Path) -> str:
    """`.tsv` for `a.TSV.gz`."""
    return uncompressed(path).suffix.lower()


def visible_files(folder: Path) -> list[Path]:
    """All files below a folder, in a fixed order, but for hidden ones such as macOS's `._a.po`."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return sorted(f for f in files if not any(p[0] == "." for p in f.relative_to(folder).parts))


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with xopen(path, "rb", threads=0) as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise PreorderError(f"cannot read {path}: {error}") from error
