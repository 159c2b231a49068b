"""CSV, with whichever separator a spreadsheet's locale gave it."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from preorder.core.errors import LineError, PreorderError
from preorder.core.files import read_lines
from preorder.corpus.formats.columns import SAMPLE_ROWS, Columns, Row, find_layout, read_table
from preorder.corpus.languages import Languages

_SEPARATORS = ",;\t|"
_SAMPLE_LINES = 20 * SAMPLE_ROWS  # a row may take many


def read_csv(
    path: Path, languages: Languages, encoding: str, columns: Columns = ()
) -> Iterator[tuple[str, str]]:
    lines = read_lines(path, encoding)
    top = list(islice(lines, _SAMPLE_LINES))
    if top and top[0][:-1].lower() == "sep=":  # Excel's own way to say it
        separator, first_line = top.pop(0)[-1], 2
    else:
        separator, first_line = _separator(top, path, languages, columns), 1
    rows = _rows(chain(top, lines), separator, path, first_line)
    return read_table(rows, path, languages, columns)


def _separator(top: list[str], path: Path, languages: Languages, columns: Columns) -> str:
    """The one under which the first rows have a header, or else are all pairs."""
    headed, fitting = [], []
    for separator in _SEPARATORS:
        with suppress(PreorderError):
            sample = list(islice(_rows(top, separator, path), SAMPLE_ROWS))
            if find_layout(sample, path, languages, columns).header_line:
                headed.append(separator)
            elif list(read_table(sample, path, languages, columns)):
                fitting.append(separator)
    if not headed and len(fitting) > 1:
        raise PreorderError(
            f"{path} could be separated by {' or by '.join(map(repr, fitting))}: add a first row "
            f"that names the columns, such as {fitting[0].join(languages)}"
        )
    # If none fits, reading with the one that most lines have will name the row at fault.
    commonest = max(_SEPARATORS, key=lambda separator: sum(separator in line for line in top))
    return (*headed, *fitting, commonest)[0]


def _rows(lines: Iterable[str], separator: str, path: Path, first_line: int = 1) -> Iterator[Row]:
    ended = (f"{line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for cells in reader:
            yield Row(line, cells)
            line = first_line + reader.line_num
    except csv.Error as error:
        raise LineError(
            path,
            line,
            f"not valid CSV ({error}). A cell that starts with a quote must end with one, quotes "
            "inside it are doubled, and lines end with LF or CRLF",
        ) from error
