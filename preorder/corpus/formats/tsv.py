"""Tab-separated tables.

Quotes are ordinary text, except where only a spreadsheet would write them so: around every cell,
or around one that holds a tab, a line break or doubled quotes.
"""

import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from preorder.core.files import read_lines
from preorder.corpus.formats.columns import SAMPLE_ROWS, Columns, Row, read_table
from preorder.corpus.languages import Languages

_MAX_CELL_LINES = 100
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_CELL = re.compile(rf"(?:^|\t)({_QUOTED.pattern}(?![^\t])|[^\t]*)")
_UNTIL_QUOTE = r'(?:[^"\t]++|"")*+'
_OPENS_CELL = re.compile(rf'(?:^|\t)"{_UNTIL_QUOTE}$')
_INSIDE_CELL = re.compile(_UNTIL_QUOTE)
_CLOSES_CELL = re.compile(rf'{_UNTIL_QUOTE}"(?![^\t])')


def read_tsv(
    path: Path, languages: Languages, encoding: str, columns: Columns = ()
) -> Iterator[tuple[str, str]]:
    pairs = read_table(_rows(read_lines(path, encoding)), path, languages, columns)
    top = list(islice(pairs, SAMPLE_ROWS))
    all_quoted = all(_QUOTED.fullmatch(cell) for pair in top for cell in pair if cell)
    for source, target in chain(top, pairs):
        yield _unquoted(source, all_quoted), _unquoted(target, all_quoted)


def _unquoted(cell: str, all_quoted: bool) -> str:
    if (all_quoted or '""' in cell or "\t" in cell or "\n" in cell) and _QUOTED.fullmatch(cell):
        return cell[1:-1].replace('""', '"')
    return cell


def _rows(lines: Iterator[str]) -> Iterator[Row]:
    """Cells keep their quotes."""
    ahead = deque(islice(lines, max(SAMPLE_ROWS, _MAX_CELL_LINES)))
    counts = Counter(line.count("\t") for line in ahead if "\t" in line and '"' not in line)
    usual_tabs = max(counts, key=counts.__getitem__, default=1)
    number = 1
    while ahead:
        line = ahead.popleft()
        more = _continuing_lines(line, ahead, usual_tabs) if '"' in line else 0
        if more:
            line = "\n".join([line, *(ahead.popleft() for _ in range(more))])
        is_quoting = '"' in line and line.count("\t") > usual_tabs
        yield Row(number, _CELL.findall(line) if is_quoting else line.split("\t"))
        number += 1 + more
        ahead.extend(islice(lines, 1 + more))


def _continuing_lines(line: str, ahead: deque[str], usual_tabs: int) -> int:
    """How many more lines the row has. Lines that are whole rows as they stand stay apart."""
    if not _OPENS_CELL.search(line):
        return 0
    for count, following in enumerate(ahead, 1):
        if _INSIDE_CELL.fullmatch(following):
            continue
        if not (closing := _CLOSES_CELL.match(following)):
            break
        if not _OPENS_CELL.search(following, closing.end()):
            are_rows = line.count("\t") == following.count("\t") == usual_tabs
            return 0 if are_rows else count
    return 0
