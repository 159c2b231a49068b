"""The formats that hold both languages in one file.

Each module is imported only when used, so that an edit, or an upgrade of its library, reruns only
the corpora in that format.
"""

from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

from preorder.corpus.formats.approved import Approved
from preorder.corpus.formats.opening import format_suffix
from preorder.corpus.formats.paragraphs import lines_of
from preorder.corpus.languages import Languages


class Format(NamedTuple):
    module: str
    reader: str  # its function from a path and the languages to pairs
    suffixes: tuple[str, ...]
    declares_encoding: bool  # or else the reader takes one too
    is_table: bool = False  # then the reader also takes the `columns` setting
    is_catalog: bool = False  # then it gives `Approved` messages in place of pairs

    def read(
        self, path: Path, languages: Languages, encoding: str, columns: Sequence[str | int] = ()
    ) -> Iterator[tuple[str, str]]:
        """Yield pairs of texts that hold no line feed."""
        found = self.approved(path, languages, encoding, columns)
        if self.is_catalog:
            return lines_of(found)
        return ((_one_line(each.source), _one_line(each.target)) for each in found)

    def approved(
        self, path: Path, languages: Languages, encoding: str, columns: Sequence[str | int] = ()
    ) -> Iterator[Approved]:
        reader = getattr(import_module(self.module), self.reader)
        encodings = [] if self.declares_encoding else [encoding]
        found = reader(path, languages, *encodings, *[columns] * self.is_table)
        return found if self.is_catalog else starmap(Approved, found)


GETTEXT = Format(
    "preorder.corpus.formats.gettext", "read_catalogs", (".po", ".mo"), True, is_catalog=True
)
TSV = Format("preorder.corpus.formats.tsv", "read_tsv", (".tsv", ".txt", ".tab"), False, True)
FORMATS = (
    TSV,
    Format("preorder.corpus.formats.comma_separated", "read_csv", (".csv",), False, True),
    Format("preorder.corpus.formats.xlsx", "read_xlsx", (".xlsx",), True, True),
    Format("preorder.corpus.formats.tmx", "read_tmx", (".tmx",), True),
    GETTEXT,
    Format(
        "preorder.corpus.formats.xliff", "read_xliff", (".xlf", ".xliff"), True, is_catalog=True
    ),
    Format("preorder.corpus.formats.qt", "read_qt", (".ts",), True, is_catalog=True),
)


def file_format(path: Path) -> Format | None:
    return next((each for each in FORMATS if format_suffix(path) in each.suffixes), None)


def _one_line(cell: str) -> str:
    return " ".join(cell.split()) if "\n" in cell else cell
