"""The one stored format: a folder of memory-mappable `.npy` arrays and a JSON manifest.

Kernels index these arrays unchecked, so every file is compared with its checksum before use.
"""

import io
import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from zlib_ng import zlib_ng

from preorder.core.errors import PreorderError
from preorder.core.files import finished, write_json

MANIFEST = "preorder.json"

_copying = ContextVar("copying", default=False)
_LONGEST_HEADER = 1 << 12


class Kind(NamedTuple):
    """What a folder holds. Each kind has a version of its own, so one format can change alone."""

    name: str  # in messages: "phrase table"
    version: int = 1  # the one that is written, and the newest that is read

    @staticmethod
    def of(kind: Kind | str) -> Kind:
        """A name alone stands for its first version."""
        return Kind(kind) if isinstance(kind, str) else kind


class Stored(NamedTuple):
    arrays: dict[str, np.ndarray]
    details: dict[str, Any]


@contextmanager
def new_folder(
    path: Path, kind: Kind | str, details: Mapping[str, Any] | None = None
) -> Iterator[Path]:
    """Yield an empty folder to fill, then seal it with a manifest and move it to `path`.

    `details` is read at the end. A subfolder with a manifest of its own checks its own files.
    """
    with finished(path) as draft:
        draft.mkdir()
        yield draft
        manifest = {
            "kind": Kind.of(kind).name,
            "format": Kind.of(kind).version,
            "details": dict(details or {}),
            "checksums": {
                file.relative_to(draft).as_posix(): checksum(file) for file in _own_files(draft)
            },
        }
        write_json(draft / MANIFEST, manifest)


def save(
    path: Path,
    kind: Kind | str,
    arrays: Mapping[str, np.ndarray],
    details: Mapping[str, Any] | None = None,
) -> None:
    """Store arrays and JSON details."""
    with new_folder(path, kind, details) as draft:
        for name, array in arrays.items():
            np.save(draft / f"{name}.npy", np.asarray(array, order="C"), allow_pickle=False)


@contextmanager
def private_copies() -> Iterator[None]:
    """Have `load` read arrays in place of mapping them, for files that others may overwrite.

    Reading a mapped file that has been cut short kills the process.
    """
    token = _copying.set(True)
    try:
        yield
    finally:
        _copying.reset(token)


def load(path: Path, kind: Kind | str, read_only: bool = False) -> Stored:
    """Check a folder and map its arrays.

    By default they are copy-on-write, because Numba compiles a kernel again for read-only arrays.
    Only read-only ones may be larger than the memory that a process is allowed.
    """
    manifest, (kind, newest) = _read_manifest(path), Kind.of(kind)
    if manifest["kind"] != kind:
        raise PreorderError(f"{path} holds a {manifest['kind']}, not a {kind}")
    if manifest["format"] > newest:
        raise PreorderError(
            f"{path} holds a {kind} of format {manifest['format']}, and this release reads up to "
            f"{newest}: upgrade preorder"
        )
    arrays = {}
    for name, expected in manifest["checksums"].items():
        file = path / name
        is_copied = _copying.get() and file.suffix == ".npy" and file.is_file()
        content = np.fromfile(file, np.uint8) if is_copied else None
        if not file.is_file() or checksum(file if content is None else content) != expected:
            raise PreorderError(f"{file} is missing or damaged: copy or build the {kind} again")
        if content is not None:
            arrays[file.stem] = _array_in(read_only_view(content) if read_only else content)
        elif file.suffix == ".npy":
            arrays[file.stem] = np.asarray(
                np.load(file, "r" if read_only else "c", allow_pickle=False)
            )
    return Stored(arrays, manifest["details"])


def _array_in(content: np.ndarray) -> np.ndarray:
    """Of the bytes of a `.npy` file, without copying them."""
    header = io.BytesIO(content[:_LONGEST_HEADER].data)
    np.lib.format.read_magic(header)
    shape, _, dtype = np.lib.format.read_array_header_1_0(header)
    return np.ndarray(shape, dtype, content, header.tell())


def read_only_view(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view


def copy(path: Path, destination: Path) -> None:
    """Copy a stored folder, less the marks that a workflow leaves in it."""
    shutil.copytree(path, destination, ignore=shutil.ignore_patterns(".snakemake*"))


def kind_of(path: Path) -> str:
    return _read_manifest(path)["kind"]


def version_of(path: Path) -> int:
    """For the loader of a kind that has had several."""
    return _read_manifest(path)["format"]


def checksum(file: Path | np.ndarray) -> str:
    """Of a file, or of its bytes."""
    if isinstance(file, np.ndarray):
        return f"crc32:{zlib_ng.crc32(file.data):08x}"
    crc, block = 0, memoryview(bytearray(1 << 18))
    with file.open("rb") as stream:
        while size := stream.readinto(block):
            crc = zlib_ng.crc32(block[:size], crc)
    return f"crc32:{crc:08x}"


def _own_files(folder: Path) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()):
        if entry.is_file():
            yield entry
        elif (entry / MANIFEST).is_file():
            yield entry / MANIFEST
        else:
            yield from _own_files(entry)


def _read_manifest(path: Path) -> dict[str, Any]:
    file = path / MANIFEST
    if not path.exists():
        raise PreorderError(f"{path} does not exist")
    if not file.is_file():
        raise PreorderError(f"{path} has no {MANIFEST}: it is half copied, or not from preorder")
    try:
        manifest = json.loads(file.read_bytes())
    except ValueError:
        manifest = None
    match manifest:
        case {"kind": str(), "format": int(), "details": dict(), "checksums": dict()}:
            return manifest
    raise PreorderError(f"{file} is damaged: copy or build its folder again")
