"""Gettext's .po and .pot files: empty translations are filled, and their entries marked fuzzy."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from textwrap import TextWrapper

from preorder.corpus.formats.opening import format_suffix
from preorder.corpus.formats.plurals import Form, gettext_forms, gettext_rule
from preorder.corpus.formats.po import NOTE, Catalog, Entry, escaped, parse_po
from preorder.corpus.languages import Languages
from preorder.documents.units import Document, Edit, Unit, line_end, refused, require_languages
from preorder.messages.message import Message, Rating

_WIDTH = 79  # as gettext's tools wrap
_WRAPPER = TextWrapper(
    _WIDTH - len('""'), drop_whitespace=False, break_long_words=False, break_on_hyphens=False
)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def read(content: bytes, name: str, languages: Languages) -> Document:
    text, catalog = parse_po(content, name)
    declared = Languages(catalog.declared("X-Source-Language"), catalog.declared("Language"))
    require_languages(name, declared, languages)
    fields = {}
    is_template = format_suffix(Path(name)) == ".pot"
    if is_template and not declared.target and languages.target != "und":
        fields["Language"] = languages.target.replace("-", "_")
    encoding = catalog.encoding
    if _is_unspecific(content, catalog):
        encoding, fields["Content-Type"] = "utf-8", "text/plain; charset=UTF-8"
    forms = gettext_forms(catalog.declared("Plural-Forms"))
    if not forms and (rule := _usual_rule(catalog, declared.target or languages.target)):
        forms, fields["Plural-Forms"] = gettext_forms(rule), rule
    newline = line_end(content.decode("latin-1"))
    units = [_unit(entry, forms, newline) for entry in catalog.entries if entry.is_message]
    heading = [_header(text, catalog.header, fields, newline)] if fields else []
    return Document(text, encoding, [unit for unit in units if unit], heading=heading)


def _is_unspecific(content: bytes, catalog: Catalog) -> bool:
    """Whether the header does not say UTF-8, and could without changing what any byte means."""
    if catalog.encoding == "utf-8":
        return not re.search(r"(?i)charset=utf", catalog.declared("Content-Type"))
    texts = (text for entry in catalog.entries for text in (entry.source, *entry.translations))
    return content.isascii() and all(map(str.isascii, texts))


def _usual_rule(catalog: Catalog, language: str) -> str:
    """The language's own, if the catalog needs one and no translation is at odds with it."""
    plurals = [entry for entry in catalog.entries if entry.plural is not None]
    rule = gettext_rule(language) if plurals or catalog.declared("Plural-Forms") else ""
    sizes = {len(entry.translations) for entry in plurals if any(entry.translations)}
    return rule if sizes <= {len(gettext_forms(rule))} else ""


def _unit(entry: Entry, forms: Sequence[Form], newline: str) -> Unit | None:
    formats = (flag for flag in entry.flags if flag.endswith("-format"))
    flag = next((flag for flag in formats if not flag.startswith(("no-", "impossible-"))), "")
    syntax = flag.removeprefix("possible-").removesuffix("-format") or None
    if entry.plural is None:
        wanted = [Message(entry.source, syntax, context=entry.context)]
    elif forms:
        wordings = (form.wording(entry.source, entry.plural) for form in forms)
        wanted = [Message(text, syntax, count, entry.context) for text, count in wordings]
    elif all(entry.translations):
        return None
    else:
        return refused(entry.start, "the header has no valid Plural-Forms")
    empty = [
        index for index in range(len(wanted)) if not any(entry.translations[index : index + 1])
    ]
    messages = [wanted[index] for index in empty]
    fill = partial(_fill, entry, len(wanted), empty, newline)
    return Unit(entry.start, messages, fill) if messages else None


def _fill(
    entry: Entry,
    size: int,
    indices: list[int],
    newline: str,
    translations: list[str],
    rating: Rating | None,
) -> list[Edit]:
    """`size` is the number of forms that the entry should have."""
    edits, end = [], entry.spans[-1][1]
    for index, translation in zip(indices, translations, strict=True):
        keyword = "msgstr" if entry.plural is None else f"msgstr[{index}]"
        text = newline.join(_lines(keyword, translation, wrap="no-wrap" not in entry.flags))
        is_new = index >= len(entry.spans)
        edits.append(Edit(end, end, newline + text) if is_new else Edit(*entry.spans[index], text))
    if len(entry.spans) > size and not any(entry.translations[size:]):
        edits.append(Edit(entry.spans[size - 1][1], end, ""))
    if rating and entry.note:
        edits.append(Edit(*entry.note, f"{NOTE}{rating}"))
    elif rating:
        edits.append(Edit(entry.top, entry.top, f"{NOTE}{rating}{newline}"))
    if entry.flags_at is None:
        edits.append(Edit(entry.start, entry.start, f"#, fuzzy{newline}"))
    elif "fuzzy" not in entry.flags:
        edits.append(Edit(entry.flags_at, entry.flags_at, " fuzzy," if entry.flags else " fuzzy"))
    return edits


def _lines(keyword: str, text: str, wrap: bool) -> list[str]:
    lines = [escaped(line) for line in _LINE.findall(text)]
    alone = f'{keyword} "{escaped(text)}"'
    if len(lines) <= 1 and (len(alone) <= _WIDTH or not wrap):
        return [alone]
    rows = (row for line in lines for row in (_WRAPPER.wrap(line) if wrap else [line]))
    return [f'{keyword} ""', *(f'"{row}"' for row in rows)]


def _header(text: str, header: Entry | None, fields: dict[str, str], newline: str) -> Edit:
    lines, missing = header.translations[0].splitlines() if header else [], dict(fields)
    for place, line in enumerate(lines):
        if (name := line.partition(":")[0]) in missing:
            lines[place] = f"{name}: {missing.pop(name)}"
    lines += [f"{name}: {value}" for name, value in missing.items()]
    written = newline.join(['msgstr ""', *(f'"{escaped(line)}\\n"' for line in lines)])
    if header:
        return Edit(*header.spans[0], written)
    start = int(text.startswith("\ufeff"))
    return Edit(start, start, f'msgid ""{newline}{written}{newline}{newline}')
