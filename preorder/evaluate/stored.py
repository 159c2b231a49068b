"""Reading the folders that hold a translation of a test set, and that set."""

from pathlib import Path
from typing import Any, NamedTuple

from preorder.core import storage
from preorder.core.files import read_lines


class Translation(NamedTuple):
    lines: list[str]
    details: dict[str, Any]


class Sentences(NamedTuple):
    sources: list[str]
    references: list[list[str]]  # a list of lines for each reference file


def load_translation(path: Path) -> Translation:
    details = storage.load(path, "translation").details
    return Translation(list(read_lines(path / "translation.txt")), details)


def load_set(path: Path) -> Sentences:
    storage.load(path, "dev or test set")
    references = [list(read_lines(file)) for file in sorted(path.glob("reference-*.txt"))]
    return Sentences(list(read_lines(path / "source.txt")), references)
