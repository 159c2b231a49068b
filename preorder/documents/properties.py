"""Java's .properties files: each value is replaced by its translation."""

import re
from functools import partial

import javaproperties

from preorder.core.errors import LineError, PreorderError
from preorder.corpus.languages import Languages
from preorder.documents.units import Document, Edit, Unit, line_end
from preorder.messages.message import JAVA, Message, Rating

_BREAK = r"\\(?:\r\n?|\n|\Z)[ \t\f]*+"
_CONTINUATION = re.compile(rf"{_BREAK}|(\\.)")  # or else an escape, which stays
_GAP = rf"(?:[ \t\f]|{_BREAK})*+"
# A comment, or a key and its value. The library's own parser tells no places.
_LINE = re.compile(
    rf"[ \t\f]*+[#!][^\r\n]*|{_GAP}(?:{_BREAK}|\\.|[^ \t\f=:\\\r\n])*+{_GAP}[=:]?{_GAP}"
    r"(?P<value>(?:[^\\\r\n]++|\\\r\n|\\(?s:.)?)*+)"
)
_NEEDLESS_ESCAPE = re.compile(r"(?!\A)\\([=:#!])|(\\.)")  # these matter only in a key
_FIELD = re.compile(r"\{\d+[,}]")


def read(content: bytes, name: str, languages: Languages) -> Document:
    if b"\0" in content:
        raise PreorderError(f"{name} is not UTF-8 or ISO 8859-1 text: save it as UTF-8")
    # Java's resource bundles are UTF-8 if they can be read so, and otherwise ISO 8859-1.
    try:
        text, encoding = content.decode(), "utf-8"
    except UnicodeDecodeError:
        text, encoding = content.decode("latin-1"), "latin-1"
    in_ascii = encoding != "utf-8" or content.isascii()  # escapes suit every version of Java
    units, newline = [], line_end(text)
    for line in _LINE.finditer(text, int(text.startswith("\ufeff"))):
        try:
            value = javaproperties.unescape(_CONTINUATION.sub(r"\1", line["value"] or ""))
        except javaproperties.InvalidUEscapeError as error:
            raise LineError(name, text.count("\n", 0, line.start()) + 1, str(error)) from None
        if any(map(str.isalpha, value)):
            note = Edit(line.start(), line.start(), newline)
            units.append(_unit(Edit(*line.span("value"), value), in_ascii, note))
    return Document(text, encoding, units, "backslashreplace")


def _unit(old: Edit, in_ascii: bool, note: Edit) -> Unit:
    """`note` is where a comment would go, with its line end."""
    is_format = _FIELD.search(old.text) or "''" in old.text
    message = Message(old.text, JAVA if is_format else None)
    return Unit(old.start, [message], partial(_fill, old, in_ascii, note))


def _fill(
    old: Edit, in_ascii: bool, note: Edit, translations: list[str], rating: Rating | None
) -> list[Edit]:
    (value,) = translations
    line = javaproperties.join_key_value("", value, "", ensure_ascii=in_ascii)
    written = _NEEDLESS_ESCAPE.sub(r"\1\2", line)
    notes = [note._replace(text=f"# preorder: {rating}{note.text}")] if rating else []
    return [*notes, old._replace(text=written)] if value != old.text else []
