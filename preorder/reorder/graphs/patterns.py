"""Crego's reordering patterns, and the graphs that they make of a sentence."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core import storage
from preorder.core.constraints import Constraints
from preorder.core.files import write_lines
from preorder.core.graphs import ARC
from preorder.core.ragged import Ragged
from preorder.core.text import Text

KIND = "list of reordering patterns"


class Pattern(NamedTuple):
    symbols: Sequence[str]  # tags, or words in quotation marks
    order: Sequence[int]
    reordered: int  # how many of its symbols' occurrences had this order
    occurrences: int
    example: str

    def __str__(self) -> str:
        return " ".join([*self.symbols, *map(str, self.order)])

    @property
    def log_odds(self) -> float:
        return math.log((self.reordered + 0.5) / (self.occurrences - self.reordered + 0.5))


class _Match(NamedTuple):
    start: int
    stop: int
    pattern: int


@dataclass(frozen=True)
class Patterns:
    rows: list[Pattern]  # the most frequent first
    words: list[str]  # those that lexicalized patterns name

    def graphs(
        self,
        text: Text,
        tags: Text,
        is_unit: Callable[[Ragged], np.ndarray],
        constraints: Mapping[int, Constraints] = {},
    ) -> Ragged:
        """Each sentence's own order, and a path for each match whose words are not a unit.

        `is_unit` tells which rows of ids from the text's vocabulary can be translated as they are.
        """
        views = [tags, lexicalize(text, tags, self.words)] if self.words else [tags]
        matches = [self._matches(symbols) for symbols in zip(*views, strict=True)]
        for row, own in constraints.items():
            length = len(text.sentences.row(row))
            matches[row] = [each for each in matches[row] if own.allows(self._order(each, length))]
        spans = Ragged.from_rows(
            words[match.start : match.stop]
            for words, found in zip(text.sentences.to_lists(), matches, strict=True)
            for match in found
        )
        covered = iter(is_unit(spans).tolist())
        graphs = [
            self._graph(length, [match for match in found if not next(covered)])
            for length, found in zip(text.sentences.lengths.tolist(), matches, strict=True)
        ]
        arcs = np.array([arc for graph in graphs for arc in graph], ARC)
        return Ragged.from_lengths(arcs, np.array(list(map(len, graphs)), np.int64))

    def lines(self, **columns: np.ndarray) -> Iterator[str]:
        """A table, with any further columns of a number for each pattern."""
        yield "\t".join(["pattern", "count", "share", *columns, "example"])
        for row, *more in zip(self.rows, *columns.values(), strict=True):
            share = f"{row.reordered / row.occurrences:.2f}"
            yield "\t".join(map(_as_text, [row, row.reordered, share, *more, row.example]))

    def uses(self, offered: np.ndarray, taken: np.ndarray) -> Iterator[str]:
        """The table with how often each pattern occurs among two lists of arcs' `detour`."""
        count = len(self.rows) + 1
        offers, takes = (np.bincount(arcs, minlength=count)[1:] for arcs in (offered, taken))
        return self.lines(offered=offers, taken=takes)

    def save(self, path: Path) -> None:
        with storage.new_folder(path, KIND, {"rows": self.rows, "words": self.words}) as folder:
            write_lines(folder / "patterns.tsv", self.lines())

    @staticmethod
    def load(path: Path) -> Patterns:
        details = storage.load(path, KIND).details
        return Patterns([Pattern(*row) for row in details["rows"]], details["words"])

    @cached_property
    def _by_symbols(self) -> dict[tuple[str, ...], list[int]]:
        """Every beginning of a pattern is a key, so that a scan can stop at the first miss."""
        index: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for number, row in enumerate(self.rows):
            for length in range(1, len(row.symbols) + 1):
                index[tuple(row.symbols[:length])] += [number] * (length == len(row.symbols))
        return dict(index)

    def _matches(self, views: tuple[list[str], ...]) -> list[_Match]:
        """Of two patterns that make the same path, that of the later view is kept."""
        found = {}
        for symbols in map(tuple, views):
            for start in range(len(symbols)):
                for stop in range(start + 1, len(symbols) + 1):
                    if (numbers := self._by_symbols.get(symbols[start:stop])) is None:
                        break
                    for number in numbers:
                        found[start, *self.rows[number].order] = _Match(start, stop, number)
        return list(found.values())

    def _order(self, match: _Match, length: int) -> list[int]:
        moved = (match.start + offset for offset in self.rows[match.pattern].order)
        return [*range(match.start), *moved, *range(match.stop, length)]

    def _graph(self, length: int, matches: list[_Match]) -> list[tuple]:
        """A node is named by the words read so far and by its match, until all are numbered."""
        arcs = [((word, 0), (word + 1, 0), word, 0.0, 0) for word in range(length)]
        for path, (start, stop, number) in enumerate(matches, 1):
            pattern = self.rows[number]
            nodes = [(start, 0), *((read, path) for read in range(start + 1, stop)), (stop, 0)]
            labels = pattern.log_odds, number + 1
            for (tail, head), offset in zip(pairwise(nodes), pattern.order, strict=True):
                arcs.append((tail, head, start + offset, *labels))
                labels = 0.0, 0
        numbers = {node: i for i, node in enumerate(sorted({(0, 0), *(arc[1] for arc in arcs)}))}
        return sorted((numbers[tail], numbers[head], *rest) for tail, head, *rest in arcs)


def lexicalize(text: Text, tags: Text, words: list[str]) -> Text:
    """The tags, but with these lowercased words standing for themselves."""
    lowered = text.lowercase()
    quoted = lowered.respell(f'"{word}"' for word in lowered.vocabulary.words)
    named = np.isin(lowered.sentences.values, lowered.vocabulary.encode(words))
    both = Text.concatenate([quoted, tags])
    symbols = np.where(named, *np.split(both.sentences.values, 2))
    return Text(text.sentences.with_values(symbols), both.vocabulary)


def _as_text(value: object) -> str:
    """A field that a spreadsheet takes neither for a formula nor for a quoted one."""
    text = str(value)
    return f" {text}" if text.startswith(("=", "+", "-", "@", '"')) else text
