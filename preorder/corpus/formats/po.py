"""The syntax of gettext's .po and .pot files, with the place of all that filling may change."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from preorder.core.errors import LineError, PreorderError

NOTE = "# preorder: "  # starts the comment with a filled entry's rating
_CREDITS = ("translator-credits", "translator_credits", "Your names", "Your emails")
_CHARSET = re.compile(rb'(?m)^[^#\n]*Content-Type:[^\n]{0,40}?(?:"\s*")?charset=([\w.:-]+)')
_STRING = re.compile(r'"((?:[^"\\\n]++|\\\r?\n|\\.)*+)"')
_TOKEN = re.compile(
    r"[\s\ufeff]+|(?P<comment>#[^\n]*)"
    r"|(?P<keyword>domain|msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*(?P<index>\d{1,3})\s*\])?)"
    rf"(?P<strings>(?:\s*+{_STRING.pattern})++)|(?P<stray>.)"
)
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]+)|\r?\n|(.))")
_LETTERS = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), 127)} | {
    ord(character): f"\\{letter}" for letter, character in _LETTERS.items()
}
_RAW_BYTE = re.compile("[\udc80-\udcff]")  # as `surrogateescape` writes one
_MAY_FOLLOW = {
    "": ("domain", "msgctxt", "msgid"),
    "domain": ("domain", "msgctxt", "msgid"),
    "msgctxt": ("msgid",),
    "msgid": ("msgid_plural", "msgstr"),
    "msgid_plural": ("msgstr[]",),
    "msgstr": ("domain", "msgctxt", "msgid"),
    "msgstr[]": ("domain", "msgctxt", "msgid", "msgstr[]"),
}


@dataclass(slots=True)
class Entry:
    """Places count the characters of the decoded file. An entry of a .mo file has none."""

    context: str | None = None
    source: str = ""
    plural: str | None = None
    translations: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    flags_at: int | None = None  # just after `#,`
    top: int = -1  # of its first comment, or else its `start`
    note: tuple[int, int] | None = None  # a comment that an earlier filling has left
    start: int = -1  # of the `#|` comments, or else of the first keyword
    spans: list[tuple[int, int]] = field(default_factory=list)  # of each msgstr, keyword and all

    @property
    def is_header(self) -> bool:
        return not self.source and self.context is None

    @property
    def is_message(self) -> bool:
        """Not so for the header, or for an entry that asks for the translators' names."""
        return bool(self.source) and self.source not in _CREDITS


class Catalog(NamedTuple):
    entries: list[Entry]  # without the obsolete ones
    encoding: str

    @property
    def header(self) -> Entry | None:
        return next((entry for entry in self.entries if entry.is_header), None)

    def declared(self, name: str) -> str:
        """A field of the header, or else an empty string, as for a template's placeholder."""
        text = header.translations[0] if (header := self.header) else ""
        found = re.search(rf"(?mi)^{name}:(.*)", text)
        return found[1].strip() if found and found[1].strip() != name.upper() else ""


def declared_charset(header: bytes, name: object) -> str:
    """UTF-8 where there is none yet, as in a template."""
    found = _CHARSET.search(header)
    charset = found[1].decode() if found else "CHARSET"
    try:
        return "utf-8" if charset == "CHARSET" else codecs.lookup(charset).name
    except LookupError:
        raise PreorderError(f"{name} declares an unknown charset, {charset}") from None


def wrong_charset(name: object) -> PreorderError:
    return PreorderError(
        f"{name} is not in the charset that its header declares: save it as UTF-8, with "
        "`charset=UTF-8`"
    )


def parse_po(content: bytes, name: object) -> tuple[str, Catalog]:
    """The file's text and entries. As for gettext, a comment may hold any bytes."""
    if b"\0" in content:
        raise wrong_charset(name)
    if b"\n" not in content:  # lines may end with CR alone
        content = content.replace(b"\r", b"\n")
    encoding = declared_charset(content, name)
    try:
        text = content.decode(encoding, "surrogateescape")
        return text, Catalog(list(_entries(text, encoding, name)), encoding)
    except UnicodeError:
        raise wrong_charset(name) from None


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def _entries(text: str, encoding: str, name: object) -> Iterator[Entry]:
    def fault(place: int, problem: str) -> LineError:
        line = text.count("\n", 0, place) + 1
        return LineError(str(name), line, f"not a valid gettext catalog: {problem}")

    entry, coming, last = Entry(), Entry(), ""
    for token in _TOKEN.finditer(text):
        if comment := token["comment"]:
            coming.top = token.start() if coming.top < 0 else coming.top
            if comment.startswith("#~"):  # the comments so far were an obsolete entry's
                coming = Entry()
            elif comment.startswith(NOTE):
                coming.note = token.start(), token.start() + len(comment.rstrip("\r"))
            elif comment.startswith("#,"):
                coming.flags += comment[2:].replace(",", " ").split()
                coming.flags_at = token.start() + 2
            elif comment.startswith("#|") and coming.start < 0:
                coming.start = token.start()
        elif token["stray"]:
            raise fault(token.start(), "expected a comment, or a keyword and a quoted string")
        elif token["keyword"]:
            keyword = "msgstr[]" if token["index"] else token["keyword"]
            if keyword not in _MAY_FOLLOW[last]:
                raise fault(token.start(), f"expected {' or '.join(_MAY_FOLLOW[last])}")
            value = _unescaped(token["strings"], encoding)
            if keyword == "msgctxt" or (keyword == "msgid" and last != "msgctxt"):
                if entry.translations:
                    yield entry
                entry, coming = coming, Entry()
                entry.start = token.start() if entry.start < 0 else entry.start
                entry.top = entry.start if entry.top < 0 else entry.top
            if keyword == "msgctxt":
                entry.context = value
            elif keyword == "msgid":
                entry.source = value
            elif keyword == "msgid_plural":
                entry.plural = value
            elif keyword != "domain":
                if int(token["index"] or 0) != len(entry.translations):
                    raise fault(token.start(), f"expected msgstr[{len(entry.translations)}]")
                entry.translations.append(value)
                entry.spans.append(token.span())
            last = keyword
    if "domain" not in _MAY_FOLLOW[last]:
        raise fault(entry.start, "the last entry has no msgstr")
    if entry.translations:
        yield entry


def _unescaped(strings: str, encoding: str) -> str:
    """A numeric escape is a byte, which may be part of a character."""
    text = "".join(_ESCAPE.sub(_character, string) for string in _STRING.findall(strings))
    if _RAW_BYTE.search(text):
        return text.encode(encoding, "surrogateescape").decode(encoding)
    return text


def _character(escape: re.Match[str]) -> str:
    octal, hexadecimal, letter = escape.groups()
    if not (octal or hexadecimal):
        return _LETTERS.get(letter, escape[0]) if letter else ""
    byte = (int(octal, 8) if octal else int(hexadecimal[-2:], 16)) & 0xFF
    return chr(byte if byte < 0x80 else 0xDC00 + byte)
