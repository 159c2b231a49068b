"""Excel workbooks. A formula counts as its last computed value."""

import logging
import warnings
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from preorder.core.errors import PreorderError
from preorder.core.files import open_bytes
from preorder.corpus.formats.columns import SAMPLE_ROWS, Columns, Row, find_layout, read_table
from preorder.corpus.languages import Languages


def read_xlsx(path: Path, languages: Languages, columns: Columns = ()) -> Iterator[tuple[str, str]]:
    """The only sheet, or else every sheet with a header. Hidden sheets do not count."""
    with open_bytes(path) as stream:
        content = BytesIO(stream.read())
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and other parts that it skips
            book = openpyxl.load_workbook(content, read_only=True, data_only=True)
        for sheet in _sheets_of_pairs(book, path, languages, columns):
            yield from read_table(_rows(sheet), f"{path}, sheet {sheet.title}", languages, columns)
    except PreorderError:
        raise
    except Exception as error:  # openpyxl passes on those of its zip, XML and type checks
        raise PreorderError(
            f"{path} is not a readable workbook ({error}): save it as .xlsx, with no password"
        ) from error


def _sheets_of_pairs(book: Any, path: Path, languages: Languages, columns: Columns) -> list[Any]:
    visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
    sheets = [sheet for sheet in visible if any(any(row.cells) for row in _rows(sheet))]
    if len(sheets) <= 1:
        return sheets
    headed = [sheet for sheet in sheets if _has_header(sheet, languages, columns)]
    others = ", ".join(sheet.title for sheet in sheets if sheet not in headed)
    if not headed:
        raise PreorderError(
            f"{path} has the sheets {others}: on those that hold pairs, name the columns "
            f"{languages.source} and {languages.target} in a first row"
        )
    if others:
        logging.getLogger(__name__).warning(f"{path}: skipping sheets with no header: {others}")
    return headed


def _has_header(sheet: Any, languages: Languages, columns: Columns) -> bool:
    sample = list(islice(_rows(sheet), SAMPLE_ROWS))
    try:
        return bool(find_layout(sample, sheet.title, languages, columns).header_line)
    except PreorderError:
        return False


def _rows(sheet: Any) -> Iterator[Row]:
    """A file leaves out the empty cells at a row's end, so rows are padded to the widest yet."""
    sheet.reset_dimensions()  # some programs write a wrong size, which would cut the table short
    width = 2
    for line, cells in enumerate(sheet.iter_rows(), 1):
        width = max(width, len(cells))
        yield Row(line, [*map(_text, cells), *[""] * (width - len(cells))])


def _text(cell: Any) -> str:
    if cell.value is None or cell.data_type == "e":  # an error, such as #N/A
        return ""
    if cell.data_type == "b":
        return str(cell.value).upper()
    if cell.is_date:
        return str(cell.value).removesuffix(" 00:00:00")
    return unescape(str(cell.value))
