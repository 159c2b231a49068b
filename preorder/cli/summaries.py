"""Tab-separated text for what has no format in the field: JSON, and a folder's contents."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from preorder.core import storage


def tab_separated(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """A tab within a cell becomes a space, and nothing is quoted."""
    return ("\t".join(str(cell).replace("\t", " ") for cell in row) for row in rows)


def json_lines(value: Any) -> Iterator[str]:
    """Records as a table, and anything else as a dotted name and a value on each line."""
    if not _is_records(value):
        return tab_separated(_leaves(value, ()))
    names = list(dict.fromkeys(name for record in value for name in record))
    return tab_separated([names, *([_cell(each.get(name)) for name in names] for each in value)])


def summary(path: Path) -> Iterator[str]:
    """A stored folder's kind and details, and then its arrays, parts and other files."""
    kind = storage.kind_of(path)
    any_version = storage.Kind(kind, storage.version_of(path))  # listing needs no known layout
    arrays, details = storage.load(path, any_version, read_only=True)
    yield from json_lines({"kind": kind} | details)
    for name, array in arrays.items():
        yield f"{name}.npy\t{array.dtype} {' × '.join(map(str, array.shape))}"
    yield from tab_separated(_other_contents(path, path))


def _other_contents(folder: Path, top: Path) -> Iterator[tuple[Path, str]]:
    for entry in sorted(folder.iterdir()):
        if (entry / storage.MANIFEST).is_file():
            yield entry.relative_to(top), storage.kind_of(entry)
        elif entry.is_dir():
            yield from _other_contents(entry, top)
        elif entry.suffix != ".npy" and entry.name != storage.MANIFEST and entry.name[0] != ".":
            yield entry.relative_to(top), f"{entry.stat().st_size:,} bytes"


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(x, dict) for x in value)


def _leaves(value: Any, names: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) or _is_records(value):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _leaves(item, (*names, str(name)))
    else:
        yield ".".join(names), _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_cell, value))
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)
