"""The formats that hold both languages in one file.

Each module is imported only when used, so that an edit, or an upgrade of its library, reruns only
the corpora in that format.
"""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from preorder.corpus.formats.opening import format_suffix
from preorder.corpus.languages import Languages


class Format(NamedTuple):
    module: str
    reader: str  # its function from a path and the languages to pairs
    suffixes: tuple[str, ...]
    declares_encoding: bool  # or else the reader takes one too
    is_table: bool = False  # then the reader also takes the `columns` setting

    def read(
        self, path: Path, languages: Languages, encoding: str, columns: Sequence[str | int] = ()
    ) -> Iterator[tuple[str, str]]:
        """Yield pairs of texts that hold no line feed."""
        reader = getattr(import_module(self.module), self.reader)
        encodings = [] if self.declares_encoding else [encoding]
        if not self.is_table:
            return reader(path, languages, *encodings)
        pairs = reader(path, languages, *encodings, columns)
        return ((_one_line(source), _one_line(target)) for source, target in pairs)


GETTEXT = Format("preorder.corpus.formats.gettext", "read_catalogs", (".po", ".mo"), True)
TSV = Format("preorder.corpus.formats.tsv", "read_tsv", (".tsv", ".txt", ".tab"), False, True)
FORMATS = (
    TSV,
    Format("preorder.corpus.formats.comma_separated", "read_csv", (".csv",), False, True),
    Format("preorder.corpus.formats.xlsx", "read_xlsx", (".xlsx",), True, True),
    Format("preorder.corpus.formats.tmx", "read_tmx", (".tmx",), True),
    GETTEXT,
    Format("preorder.corpus.formats.xliff", "read_xliff", (".xlf", ".xliff"), True),
    Format("preorder.corpus.formats.qt", "read_qt", (".ts",), True),
)


def file_format(path: Path) -> Format | None:
    return next((each for each in FORMATS if format_suffix(path) in each.suffixes), None)


def _one_line(cell: str) -> str:
    return " ".join(cell.split()) if "\n" in cell else cell
