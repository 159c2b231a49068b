"""The formats that hold both languages in one file.

Each module is imported only when used, so that an edit, or an upgrade of its library, reruns only
the corpora in that format.
"""

from collections.abc import Iterator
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

    def read(self, path: Path, languages: Languages, encoding: str) -> Iterator[tuple[str, str]]:
        reader = getattr(import_module(self.module), self.reader)
        return reader(path, languages, *([] if self.declares_encoding else [encoding]))


GETTEXT = Format("preorder.corpus.formats.gettext", "read_catalogs", (".po", ".mo"), True)
FORMATS = (
    Format("preorder.corpus.formats.tsv", "read_tsv", (".tsv",), False),
    Format("preorder.corpus.formats.tmx", "read_tmx", (".tmx",), True),
    GETTEXT,
)


def file_format(path: Path) -> Format | None:
    return next((each for each in FORMATS if format_suffix(path) in each.suffixes), None)
