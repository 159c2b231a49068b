"""Tab-separated pairs: source then target, or the columns that a header row names."""

import re
from collections.abc import Iterator
from pathlib import Path

from preorder.core.errors import LineError
from preorder.core.files import read_lines
from preorder.corpus.languages import Languages, best_match

# Quotes are ordinary text, but for a cell with doubled ones inside, as spreadsheets write it.
_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)+"')


def read_tsv(path: Path, languages: Languages, encoding: str) -> Iterator[tuple[str, str]]:
    named: list[int] | None = None
    at_top = True
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            yield "", ""
            continue
        cells = line.split("\t")
        if at_top:
            at_top = False
            if named := _named_columns(path, cells, languages):
                continue
        source, target = named or (0, 1)
        if len(cells) <= max(source, target) or (not named and "".join(cells[2:]).strip()):
            raise LineError(
                path,
                number,
                f"found {len(cells)} tab-separated column(s). Give source and target with one tab "
                f"between, or name the columns {languages.source} and {languages.target} in a "
                "first row",
            )
        yield _unquote(cells[source]), _unquote(cells[target])


def _named_columns(path: Path, cells: list[str], languages: Languages) -> list[int] | None:
    names = [cell.strip().lower() for cell in cells]
    for wanted in ([best_match(code, names, path) for code in languages], ["source", "target"]):
        columns = [names.index(name) for name in wanted if name in names]
        if len(set(columns)) == 2:
            return columns
    return None


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell
