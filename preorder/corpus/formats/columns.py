"""Which two columns of a table hold the pair, whatever kind of file it is in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from preorder.core.errors import LineError, PreorderError
from preorder.corpus.language_names import named_code
from preorder.corpus.languages import Languages, match_pair, same_language

Columns = Sequence[str | int]  # the `columns` setting: none, or two names or numbers from 1
SAMPLE_ROWS = 100  # these decide the layout

_TOP_ROWS = 10  # searched for a header, which may have a title above it
_ROLES = (
    {"source", "src", "original", "term", "msgid"},
    {"target", "tgt", "trg", "translation", "translated", "msgstr"},
)
# Words that say nothing of a column's language, as in `English text` or `source_en`.
_FILLER = re.compile(r"(?<![^\W_])(?:text|sentence|segment|string)s?(?![^\W_])")
_ROLE = re.compile(rf"(?<![^\W_])(?:{'|'.join(sorted(_ROLES[0] | _ROLES[1]))})s?(?![^\W_])")
# Row numbers, and the credit that Tatoeba's lists for Anki give each pair.
_NOT_TEXT = re.compile(r"\d*|CC[- ]?(?:BY|0).*")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Layout(NamedTuple):
    source: int
    target: int
    width: int | None  # text beyond it shows a stray separator; None if the user chose the columns
    header_line: int = 0


def read_table(
    rows: Iterable[Row], where: object, languages: Languages, columns: Columns
) -> Iterator[tuple[str, str]]:
    """An empty row is an empty pair, so that rows keep their numbers, unless it is at the end."""
    rows = iter(rows)
    sample = list(islice(rows, SAMPLE_ROWS))
    source, target, width, header_line = find_layout(sample, where, languages, columns)
    empty_rows = 0
    for line, cells in chain(sample, rows):
        if line <= header_line:
            continue
        if not "".join(cells).strip():
            empty_rows += 1
            continue
        if len(cells) <= max(source, target) or (width and "".join(cells[width:]).strip()):
            raise LineError(
                str(where),
                line,
                f"found {len(cells)} column(s), not {width or max(source, target) + 1}. Give each "
                f"pair a row, and quote a cell that holds the separator; or {_advice(languages)}",
            )
        yield from [("", "")] * empty_rows
        yield cells[source], cells[target]
        empty_rows = 0


def find_layout(sample: list[Row], where: object, languages: Languages, columns: Columns) -> Layout:
    full = [row for row in sample if sum(bool(cell.strip()) for cell in row.cells) > 1]
    if columns:
        return _chosen(full[:_TOP_ROWS], where, languages, columns)
    for row in full[:_TOP_ROWS]:
        if layout := _header(row, where, languages):
            return layout
    if full:
        _refuse_other_languages(full[0], where, languages)
    return _without_header(full, where, languages)


def _chosen(top: list[Row], where: object, languages: Languages, columns: Columns) -> Layout:
    names = {_name(column) for column in columns if isinstance(column, str)}
    header = Row(0, [])
    for row in top:
        if names <= set(map(_name, row.cells)) if names else _is_header(row, columns, languages):
            header = row
            break
    cells = list(map(_name, header.cells))
    if any(cells.count(name) != 1 for name in names):
        found = header.cells or (top[0].cells if top else [])
        raise PreorderError(
            f"{where} has no header that names {' and '.join(sorted(names))} once: `columns` must "
            f"name or number two columns, and it has {_shown(found)}"
        )
    source, target = (
        cells.index(_name(column)) if isinstance(column, str) else column - 1 for column in columns
    )
    return Layout(source, target, None, header.line)


def _is_header(row: Row, numbers: Columns, languages: Languages) -> bool:
    cells = [cell for number, cell in enumerate(row.cells, 1) if number in numbers]
    meanings = {_code(cell, languages) or _role(cell) for cell in cells} - {None}
    return len(meanings) == 2 and any(
        _role(cell) or _is_ours(_code(cell, languages), languages) for cell in cells
    )


def _header(row: Row, where: object, languages: Languages) -> Layout | None:
    """A language's name picks its column. For a side that has none, `source` or `target` does."""
    codes = [_code(cell, languages) for cell in row.cells]
    roles = [None if code else _role(cell) for code, cell in zip(codes, row.cells, strict=True)]
    matches = match_pair(languages, filter(None, codes), where)
    places = []
    for match, own_roles in zip(matches, _ROLES, strict=True):
        by_language = [place for place, code in enumerate(codes) if match and code == match]
        by_role = [place for place, role in enumerate(roles) if role in own_roles]
        # Beside `English`, `Translation` is the other language, whichever way the pair runs.
        by_any_role = [place for place, role in enumerate(roles) if role and any(matches)]
        places.append(by_language or by_role or by_any_role)
    if not all(places):
        return None
    for language, candidates in zip(languages, places, strict=True):
        if len(candidates) > 1:
            raise LineError(
                str(where),
                row.line,
                f"{_shown([row.cells[place] for place in candidates])} could each be the "
                f"{language} column: rename one, or set the corpus's `columns`",
            )
    return Layout(places[0][0], places[1][0], len(row.cells), row.line)


def _refuse_other_languages(row: Row, where: object, languages: Languages) -> None:
    """Such a header is no pair, and its columns are not the source and the target."""
    codes = [code for cell in row.cells if (code := _code(cell, languages))]
    if any(_is_ours(code, languages) for code in codes) and not all(
        same_language(code, codes[0]) for code in codes
    ):
        raise LineError(
            str(where),
            row.line,
            f"the header has {_shown(row.cells)}, but the pair is {' to '.join(languages)}: "
            f"{_advice(languages)}",
        )


def _without_header(full: list[Row], where: object, languages: Languages) -> Layout:
    """Source, then target, if no other column holds text."""
    texts: set[int] = set()
    for line, cells in full:
        texts |= {
            place for place, cell in enumerate(cells) if not _NOT_TEXT.fullmatch(cell.strip(' "'))
        }
        if len(texts) > 2:
            raise LineError(
                str(where),
                line,
                f"found {len(texts)} columns of text ({_shown(cells)}), and no header says which "
                f"two are the pair: {_advice(languages)}",
            )
    if len(texts) < 2:
        return Layout(0, 1, 2)
    filled = (place for _, cells in full for place, cell in enumerate(cells) if cell.strip())
    return Layout(min(texts), max(texts), max(filled) + 1)


def _name(cell: str) -> str:
    return " ".join(cell.strip(' "').casefold().split())


def _code(cell: str, languages: Languages) -> str | None:
    name = _ROLE.sub("", _FILLER.sub("", _name(cell))).replace("()", "").strip(" _-:.")
    if name[:1] == "(" and name[-1] == ")":
        name = name[1:-1]
    return named_code(name, languages)


def _role(cell: str) -> str | None:
    words = _FILLER.sub("", _name(cell)).replace("_", " ").removesuffix(" term").split()
    return words[0] if len(words) == 1 and words[0] in _ROLES[0] | _ROLES[1] else None


def _is_ours(code: str | None, languages: Languages) -> bool:
    return any(same_language(code or "", language) for language in languages)


def _shown(cells: Sequence[object]) -> str:
    return ", ".join(repr(str(cell)[:30]) for cell in cells[:8]) or "no columns"


def _advice(languages: Languages) -> str:
    return (
        f"name the columns {languages.source} and {languages.target} in a first row, or set a "
        "corpus's `columns`, such as [1, 2]"
    )
