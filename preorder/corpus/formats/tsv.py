"""Tab-separated pairs: source then target, or the columns that a header row names.

Quotes are ordinary text, except where only a spreadsheet would write them so: around every cell,
or around one that holds a tab or doubled quotes.
"""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from preorder.core.errors import LineError
from preorder.core.files import read_lines
from preorder.corpus.languages import Languages, best_match

_TOP_LINES = 10  # searched for a header, which may have a title above it
_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"')


class _Layout(NamedTuple):
    source: int = 0
    target: int = 1
    width: int = 2
    header_lines: int = 0


def read_tsv(path: Path, languages: Languages, encoding: str) -> Iterator[tuple[str, str]]:
    lines = read_lines(path, encoding)
    top = list(islice(lines, _TOP_LINES))
    source, target, width, header_lines = _layout(path, top, languages)
    rows = top[header_lines:]
    all_quoted = all(_QUOTED.fullmatch(cell) for row in rows for cell in row.split("\t") if cell)
    for number, line in enumerate(chain(rows, lines), header_lines + 1):
        cells = _cells(line, width, all_quoted) if line.strip() else [""] * width
        if len(cells) <= max(source, target) or "".join(cells[width:]).strip():
            raise LineError(
                path,
                number,
                f"found {len(cells)} tab-separated column(s), not {width}. Give each pair on one "
                f"line with one tab between, or name the columns {languages.source} and "
                f"{languages.target} in a first row",
            )
        yield cells[source], cells[target]


def _layout(path: Path, top: list[str], languages: Languages) -> _Layout:
    for number, line in enumerate(top, 1):
        names = [cell.strip(' "').lower() for cell in line.split("\t")]
        for wanted in ([best_match(code, names, path) for code in languages], ["source", "target"]):
            columns = [names.index(name) for name in wanted if name in names]
            if len(set(columns)) == 2:
                return _Layout(columns[0], columns[1], len(names), number)
    return _Layout()


def _cells(line: str, width: int, all_quoted: bool) -> list[str]:
    cells = line.split("\t")
    if "".join(cells[width:]).strip():
        with suppress(csv.Error):  # then the caller reports the extra columns
            return next(csv.reader([line], delimiter="\t", strict=True))
    return [
        cell[1:-1].replace('""', '"')
        if (all_quoted or '""' in cell) and _QUOTED.fullmatch(cell)
        else cell
        for cell in cells
    ]
