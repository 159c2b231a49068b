"""Gettext catalogs as a corpus: a .po or .mo file, or a folder of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from preorder.core.errors import PreorderError
from preorder.core.files import open_bytes
from preorder.corpus.formats.approved import Approved
from preorder.corpus.formats.mo import parse_mo
from preorder.corpus.formats.opening import format_suffix, uncompressed, visible_files
from preorder.corpus.formats.paragraphs import lines_of
from preorder.corpus.formats.plurals import Form, gettext_forms, gettext_rule
from preorder.corpus.formats.po import Catalog, Entry, parse_po
from preorder.corpus.formats.registry import GETTEXT
from preorder.corpus.languages import (
    Languages,
    base_language,
    best_match,
    closer_side,
    same_language,
)

CATALOG_SUFFIXES = GETTEXT.suffixes
_DEFAULT_RULE = "nplurals=2; plural=n != 1;"
_Domain = tuple[Path, str]  # the folder of a program's languages, and its catalogs' name


class _Finished(NamedTuple):
    entry: Entry
    forms: Sequence[Form]  # of its translations, if it is a plural and they are known

    @property
    def key(self) -> tuple[str | None, str]:
        return self.entry.context, self.entry.source


def read_catalogs(path: Path, languages: Languages) -> Iterator[Approved]:
    """A catalog, or a folder of them."""
    return (_read_folder if path.is_dir() else _read_file)(path, languages)


def _read_file(path: Path, languages: Languages) -> Iterator[Approved]:
    """Message ids are the source, unless the header says that the translations are."""
    catalog = _parse(path)
    declared = catalog.declared("Language")
    if declared and not any(same_language(code, declared) for code in languages):
        raise PreorderError(
            f"{path} has `Language: {declared}`, but the pair is {'-'.join(languages)}"
        )
    step = -1 if closer_side(declared, languages) == "source" else 1
    for message in _finished(catalog, declared or languages.target):
        yield from (each.oriented(step) for each in _pairs(message))


def _read_folder(folder: Path, languages: Languages) -> Iterator[Approved]:
    """Message ids are English. Two other languages are paired through them."""
    originals = _message_language(languages)
    source, target = (
        [
            (domain, message)
            for file, domain in (
                {} if language == originals else _domains(folder, language)
            ).items()
            for message in _finished(_parse(file), language)
        ]
        for language in languages
    )
    if originals:
        step = 1 if originals == languages.source else -1
        yield from (pair.oriented(step) for _, each in source + target for pair in _pairs(each))
        return
    source, target = (
        [(domain, part) for domain, message in side for part in _paragraphs(message)]
        for side in (source, target)
    )
    anywhere = {message.key: message for _, message in target}
    at_home = {(domain, message.key): message for domain, message in target}
    for domain, message in source:
        if other := at_home.get((domain, message.key)) or anywhere.get(message.key):
            yield from _pairs_between(message, other)


def catalogs_in(folder: Path, languages: Languages) -> list[Path]:
    """Find `ja/LC_MESSAGES/name.po`, `ja/name.po` and `ja.po`; a .po file hides its .mo file."""
    translated = (code for code in languages if code != _message_language(languages))
    return [file for code in translated for file in _domains(folder, code)]


def _domains(folder: Path, language: str) -> dict[Path, _Domain]:
    domains: dict[_Domain, dict[str, Path]] = defaultdict(dict)
    for file in sorted(visible_files(folder), key=format_suffix):
        if format_suffix(file) in CATALOG_SUFFIXES:
            name = uncompressed(file).stem
            home = file.parent.parent if file.parent.name == "LC_MESSAGES" else file.parent
            if base_language(home.absolute().name) == base_language(language):
                domains[home.parent, name][home.absolute().name] = file
            elif home == file.parent:
                domains[home, ""][name] = file
    catalogs = {
        files[locale]: domain
        for domain, files in domains.items()
        if (locale := best_match(language, files, folder))
    }
    if not catalogs:
        raise PreorderError(
            f"{folder} has no catalog for {language}, such as {language}/LC_MESSAGES/name.po "
            f"or {language}.po"
        )
    return dict(sorted(catalogs.items()))


def _message_language(languages: Languages) -> str | None:
    """The pair's English. Of two, such as `en` and `en_GB`, it is the plain or the American one."""
    side = closer_side("en", languages) or closer_side("en-US", languages)
    return languages.of(side) if side else None


def _parse(path: Path) -> Catalog:
    with open_bytes(path) as stream:
        content = stream.read()
    return parse_po(content, path)[1] if format_suffix(path) == ".po" else parse_mo(content, path)


def _finished(catalog: Catalog, language: str) -> Iterator[_Finished]:
    declared = catalog.declared("Plural-Forms")
    rules = [declared] if gettext_forms(declared) else [_DEFAULT_RULE, gettext_rule(language)]
    by_size = {len(forms): forms for forms in map(gettext_forms, rules)}
    for entry in catalog.entries:
        if entry.is_message and "fuzzy" not in entry.flags and any(entry.translations):
            yield _Finished(entry, by_size.get(len(entry.translations), ()))


def _pairs(message: _Finished) -> Iterator[Approved]:
    """A pair for each form, whose number tells it from the others."""
    entry, forms = message
    approved = partial(Approved, context=entry.context)
    if entry.plural is None:
        yield approved(entry.source, entry.translations[0])
    elif not forms:
        # With more than two forms, the first need not be the singular: in Arabic it is for zero.
        if len(entry.translations) <= 2:
            yield approved(entry.source, entry.translations[0])
        yield approved(entry.plural, entry.translations[-1])
    else:
        for form, translation in zip(forms, entry.translations, strict=True):
            # A language's only form translates the plural as well.
            for each in [form, Form((2,))] if len(forms) == 1 else [form]:
                if each.numbers:
                    source, count = each.wording(entry.source, entry.plural, translation)
                    yield approved(source, translation, count=count)
                    if (asked := each.wording(entry.source, entry.plural)) != (source, count):
                        yield approved(asked[0], translation, count=asked[1], trains=False)


def _paragraphs(message: _Finished) -> list[_Finished]:
    if message.entry.plural is not None:
        return [message]
    return [
        _Finished(Entry(message.entry.context, original, None, [translation]), ())
        for original, translation in lines_of(_pairs(message))
    ]


def _pairs_between(source: _Finished, target: _Finished) -> Iterator[Approved]:
    """Plural forms are paired by a number that takes both."""
    sources, targets = source.entry.translations, target.entry.translations
    if source.forms and target.forms and source.entry.plural and target.entry.plural:
        for form, text in zip(source.forms, sources, strict=True):
            for other, translation in zip(target.forms, targets, strict=True):
                if shared := [number for number in form.numbers if number in other.numbers]:
                    yield Approved(text, translation, source.entry.context, shared[0])
    elif (source.entry.plural is None) == (target.entry.plural is None):
        yield Approved(sources[-1], targets[-1], source.entry.context)
