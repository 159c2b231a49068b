"""Filling the untranslated entries of a gettext catalog."""

import re
from collections.abc import Callable
from pathlib import Path

import polib

from preorder.core.errors import PreorderError
from preorder.corpus.formats.gettext import parse_catalog
from preorder.corpus.languages import base_language
from preorder.corpus.pieces import LINE_TEXT


def fill_catalog(path: Path, language: str, translate: Callable[[list[str]], list[str]]) -> str:
    """The catalog as UTF-8 text, with its empty entries translated and marked fuzzy."""
    catalog = parse_catalog(path)
    if not isinstance(catalog, polib.POFile):
        raise PreorderError(f"{path} is not a .po file, which alone has untranslated entries")
    declared = catalog.metadata.get("Language") or language
    if language != "und" and base_language(declared) != base_language(language):
        raise PreorderError(f"{path} has `Language: {declared}`, but the model writes {language}")
    empty = [
        entry
        for entry in catalog
        if not (entry.obsolete or entry.msgstr or any(entry.msgstr_plural.values()))
    ]
    forms = _plural_count(path, catalog) if any(entry.msgid_plural for entry in empty) else 0
    messages = (message for entry in empty for message in (entry.msgid, entry.msgid_plural))
    lines = list(dict.fromkeys(line for message in messages for line in LINE_TEXT.findall(message)))
    translations = dict(zip(lines, translate(lines), strict=True))

    def translated(message: str) -> str:
        return LINE_TEXT.sub(lambda line: translations[line[0]], message)

    for entry in empty:
        if entry.msgid_plural:
            entry.msgstr_plural = dict.fromkeys(range(forms), translated(entry.msgid_plural))
            if forms == 2:  # with any other number, the first form is not for one thing alone
                entry.msgstr_plural[0] = translated(entry.msgid)
        else:
            entry.msgstr = translated(entry.msgid)
        entry.fuzzy = True
    catalog.metadata["Content-Type"] = "text/plain; charset=UTF-8"
    return str(catalog)


def _plural_count(path: Path, catalog: polib.POFile) -> int:
    count = re.search(r"nplurals\s*=\s*([1-9])\b", catalog.metadata.get("Plural-Forms", ""))
    if not count:
        raise PreorderError(
            f"{path} has plural messages but no Plural-Forms: start it with `msginit --locale`"
        )
    return int(count[1])
