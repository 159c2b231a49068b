"""Gettext catalogs, as .po or .mo files."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polib

from preorder.core.errors import PreorderError
from preorder.core.files import open_bytes
from preorder.corpus.formats.opening import format_suffix, uncompressed, visible_files
from preorder.corpus.formats.registry import GETTEXT
from preorder.corpus.languages import Languages, base_language, best_match

CATALOG_SUFFIXES = GETTEXT.suffixes
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_CREDITS = ("translator-credits", "translator_credits", "Your names", "Your emails")


def read_catalogs(path: Path, languages: Languages) -> Iterator[tuple[str, str]]:
    """A catalog, or a folder of them."""
    return (_read_folder if path.is_dir() else _read_file)(path, languages)


def _read_file(path: Path, languages: Languages) -> Iterator[tuple[str, str]]:
    """Message ids are the source, unless the header says that the translations are."""
    catalog = parse_catalog(path)
    declared = catalog.metadata.get("Language", "")
    source, target = (base_language(code) == base_language(declared) for code in languages)
    if declared and not source and not target:
        raise PreorderError(
            f"{path} has `Language: {declared}`, but the pair is {'-'.join(languages)}"
        )
    for original, translation in _messages(catalog):
        yield (translation, original) if source and not target else (original, translation)


def _read_folder(folder: Path, languages: Languages) -> Iterator[tuple[str, str]]:
    """Message ids are English. Two other languages are paired through them."""
    source, target = (
        [pair for file in catalogs_in(folder, language) for pair in _messages(parse_catalog(file))]
        for language in languages
    )
    if _is_message_language(languages.source):
        yield from target
    elif _is_message_language(languages.target):
        yield from ((translation, original) for original, translation in source)
    else:
        targets = dict(target)
        yield from ((text, targets[original]) for original, text in source if original in targets)


def catalogs_in(folder: Path, language: str) -> list[Path]:
    """Find `ja/LC_MESSAGES/name.po`, `ja/name.po` and `ja.po`; a .po file hides its .mo file."""
    if _is_message_language(language):
        return []
    domains: dict[tuple[Path, str], dict[str, Path]] = defaultdict(dict)
    for file in sorted(visible_files(folder), key=format_suffix):
        if format_suffix(file) in CATALOG_SUFFIXES:
            name = uncompressed(file).stem
            home = file.parent.parent if file.parent.name == "LC_MESSAGES" else file.parent
            if base_language(home.absolute().name) == base_language(language):
                domains[home.parent, name][home.absolute().name] = file
            elif home == file.parent:
                domains[home, ""][name] = file
    matches = ((files, best_match(language, files, folder)) for files in domains.values())
    catalogs = sorted(files[locale] for files, locale in matches if locale)
    if not catalogs:
        raise PreorderError(
            f"{folder} has no catalog for {language}, such as {language}/LC_MESSAGES/name.po "
            f"or {language}.po"
        )
    return catalogs


def _is_message_language(language: str) -> bool:
    return base_language(language) == "en"


def parse_catalog(path: Path) -> polib.POFile | polib.MOFile:
    with open_bytes(path) as stream:
        content = stream.read()
    parse = polib.pofile if format_suffix(path) == ".po" else polib.mofile
    with TemporaryDirectory() as scratch:  # polib finds the declared encoding only in a plain file
        plain = Path(scratch, "catalog")
        plain.write_bytes(content)
        try:
            return parse(str(plain))
        except UnicodeError as error:
            raise PreorderError(
                f"{path} is not in the charset that its header declares: save it as UTF-8, with "
                "`charset=UTF-8`"
            ) from error
        except (OSError, ValueError, IndexError, struct.error) as error:
            reason = str(error).replace(f"{plain} ", "")
            raise PreorderError(f"{path} is not a valid gettext catalog: {reason}") from error


def _messages(catalog: polib.POFile | polib.MOFile) -> Iterator[tuple[str, str]]:
    """Finished translations, each on one line, by paragraph where the two sides agree."""
    for entry in catalog:
        if entry.obsolete or "fuzzy" in getattr(entry, "flags", ()) or entry.msgid in _CREDITS:
            continue
        for message in _forms(entry):
            originals, translations = (_PARAGRAPH_BREAK.split(text.strip()) for text in message)
            aligned = len(originals) == len(translations)
            for pair in zip(originals, translations, strict=True) if aligned else [message]:
                original, translation = (" ".join(text.split()) for text in pair)
                if original and translation:
                    yield original, translation


def _forms(entry: polib.POEntry | polib.MOEntry) -> list[tuple[str, str]]:
    forms = [form for _, form in sorted(entry.msgstr_plural.items())]
    if not forms:
        return [(entry.msgid, entry.msgstr)]
    plural = (entry.msgid_plural, forms[-1])
    # With more than two forms, the first need not be the singular: in Arabic it is for zero.
    return [(entry.msgid, forms[0]), plural] if len(forms) <= 2 else [plural]
