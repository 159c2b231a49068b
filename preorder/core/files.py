"""Reading users' lines, and writing so that a half-written output never has its final name."""

import codecs
import io
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from preorder.core.errors import LineError, PreorderError

MAX_LINE_CHARACTERS = 1_000_000
COMPRESSIONS = (".gz", ".xz", ".bz2", ".zst")

# Decoding runs ahead of the line being read. Marking bad bytes with a character that no decoded
# text holds, in place of raising, lets the message name the right line.
_UNDECODABLE = "\udc80"
codecs.register_error("preorder-mark", lambda error: (_UNDECODABLE, getattr(error, "end", 0)))


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Yield the lines of a file, compressed or not, as `decode_lines` does."""
    with open_bytes(path) as stream:
        yield from decode_lines(stream, str(path), encoding)


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, compressed or not, to be read from start to end."""
    with _naming(path):
        stream = xopen(path, "rb", threads=0)
    with stream:
        yield io.BufferedReader(_NamingReader(stream, path), 1 << 16)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each decompressor has its own, and they differ by platform
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise PreorderError(f"cannot read {path}: {reason}") from error


class _NamingReader(io.RawIOBase):
    def __init__(self, stream: Any, path: Path) -> None:
        self._stream, self._path = stream, path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _naming(self._path):
            return self._stream.readinto1(buffer)


def decode_lines(stream: IO[bytes], name: str, encoding: str = "utf-8") -> Iterator[str]:
    """Yield lines without their ends or a byte-order mark. Only LF ends a line."""
    text = io.TextIOWrapper(stream, encoding, errors="preorder-mark", newline="\n")
    for number, line in enumerate(iter(partial(text.readline, MAX_LINE_CHARACTERS + 2), ""), 1):
        line = line.removesuffix("\n").removesuffix("\r").removeprefix("\ufeff")
        if _UNDECODABLE in line or "\0" in line:
            raise LineError(
                name,
                number,
                f"this is not {encoding} text. Unless the file is binary, save it as UTF-8 or give "
                "its `encoding` setting, such as latin-1 or utf-16",
            )
        if len(line) > MAX_LINE_CHARACTERS:
            raise LineError(
                name, number, f"longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
            )
        yield line


def read_sentences(path: Path) -> Iterator[str]:
    """Of a text that no other file keeps step with, so that a lone CR can end a line too."""
    return (sentence for line in read_lines(path) for sentence in line.split("\r"))


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write UTF-8 lines, compressed if the name ends in .gz, .xz or .bz2."""
    with (
        finished(path) as draft,
        xopen(draft, "wt", encoding="utf-8", newline="\n", threads=0) as stream,
    ):
        stream.writelines(f"{line}\n" for line in lines)


def write_json(path: Path, value: object) -> None:
    write_lines(path, [json.dumps(value, indent=1, ensure_ascii=False)])


@contextmanager
def finished(path: Path) -> Iterator[Path]:
    """Yield a scratch path to make a file or folder at; on success it replaces `path`."""
    draft = path.with_name(f".unfinished.{path.name}")
    path.parent.mkdir(parents=True, exist_ok=True)
    recover(path)
    remove(draft)
    try:
        yield draft
        if draft.is_dir() and path.is_dir():
            _refuse_foreign_folder(path)
            _swap_in(draft, path)
        else:
            draft.replace(path)
    finally:
        remove(draft)


def recover(path: Path) -> None:
    """Put a folder back that was to be replaced when the process was killed."""
    if not path.exists() and _replaced(path).exists():
        _replaced(path).rename(path)


def _replaced(path: Path) -> Path:
    return path.with_name(f".replaced.{path.name}")


def _swap_in(draft: Path, path: Path) -> None:
    """A folder cannot be renamed over another. Stopped halfway, this puts the old one back."""
    replaced = _replaced(path)
    remove(replaced)
    try:
        path.rename(replaced)
        draft.rename(path)
    finally:
        recover(path)
    remove(replaced)


def _refuse_foreign_folder(path: Path) -> None:
    if any(path.iterdir()) and not (path / "preorder.json").is_file():
        raise PreorderError(f"{path} holds files that preorder did not write: name a new folder")


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
