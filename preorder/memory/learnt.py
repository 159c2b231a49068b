"""The pairs that a model has learnt since it was built.

They are an SQLite file in its folder, which the manifest does not list, so that one transaction
adds to them. Each call is a lesson, and a later lesson wins.
"""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from preorder.core.errors import PreorderError
from preorder.corpus.formats.approved import Approved
from preorder.memory.entries import MOST_FOR_A_KEY, Entry, keys_of, with_parts
from preorder.memory.wording import Wording

FILE = "learnt.sqlite"
_VERSION = 1
_TABLE = "CREATE TABLE IF NOT EXISTS lessons (number INTEGER PRIMARY KEY, approved, examples)"


class Example(NamedTuple):
    """A pair as this model's decoder reads it: in its words, and preordered."""

    source: list[str]
    target: list[str]
    links: list[list[int]]


class Lesson(NamedTuple):
    approved: Sequence[Approved]
    examples: Sequence[Example]


def read_lessons(model: Path) -> list[Lesson]:
    if not (model / FILE).exists():
        return []
    with _database(model) as database:
        if not database.execute("PRAGMA user_version").fetchone()[0]:
            return []  # the first lesson was cut short
        rows = database.execute("SELECT approved, examples FROM lessons ORDER BY number")
        return [
            Lesson(
                [Approved(*x) for x in json.loads(pairs)], [Example(*x) for x in json.loads(own)]
            )
            for pairs, own in rows
        ]


def add_lessons(model: Path, lessons: Iterable[Lesson]) -> None:
    """All of them or none."""
    rows = [tuple(map(json.dumps, lesson)) for lesson in lessons]
    with _database(model) as database:
        database.execute("BEGIN IMMEDIATE")
        database.execute(_TABLE)
        database.execute(f"PRAGMA user_version = {_VERSION}")
        database.executemany("INSERT INTO lessons (approved, examples) VALUES (?, ?)", rows)
        database.execute("COMMIT")


@contextmanager
def _database(model: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(model / FILE, timeout=60, isolation_level=None)) as database:
            if database.execute("PRAGMA user_version").fetchone()[0] > _VERSION:
                raise PreorderError(f"{model / FILE} is of a later format: upgrade preorder")
            yield database
    except (sqlite3.Error, ValueError) as error:
        raise PreorderError(f"cannot use {model / FILE}: {error}") from error


class LearntShelf:
    """One thread may add to it while others read."""

    def __init__(self, language: str) -> None:
        self._language, self._lessons = language, 0
        self._entries: dict[int, list[Entry]] = {}

    def entries(self, key: int) -> list[Entry]:
        return self._entries.get(key, [])

    def add(self, lesson: Lesson) -> None:
        self._lessons += 1
        pairs = list(with_parts(lesson.approved))
        frequencies, new = Counter(pairs), defaultdict(list)
        for approved, line in {each: line for line, each in enumerate(pairs)}.items():
            entry = Entry(approved, (self._lessons, frequencies[approved], line))
            for key in keys_of(Wording.of(approved.source, self._language), approved.context):
                new[key].append(entry)
        for key, entries in new.items():
            entries.sort(key=lambda entry: entry.precedence, reverse=True)
            self._entries[key] = [*entries, *self.entries(key)][:MOST_FOR_A_KEY]
