"""Gettext's compiled catalogs, with the messages that they keep apart for macros like PRIu64."""

import struct
from collections.abc import Iterator

from preorder.core.errors import PreorderError
from preorder.corpus.formats.po import Catalog, Entry, declared_charset, wrong_charset

_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}
_LAST_SEGMENT = 0xFFFFFFFF


def parse_mo(content: bytes, name: object) -> Catalog:
    try:
        pairs = list(_Tables(content).pairs())
    except KeyError, ValueError, struct.error:
        raise PreorderError(
            f"{name} is not a valid gettext catalog: it is damaged or cut short"
        ) from None
    encoding = declared_charset(dict(pairs).get(b"", b""), name)
    try:
        entries = [_entry(key.decode(encoding), text.decode(encoding)) for key, text in pairs]
    except UnicodeError:
        raise wrong_charset(name) from None
    return Catalog(entries, encoding)


def _entry(key: str, translations: str) -> Entry:
    context, has_context, sources = key.rpartition("\x04")
    source, has_plural, plural = sources.partition("\0")
    return Entry(
        context if has_context else None,
        source,
        plural if has_plural else None,
        translations.split("\0"),
    )


class _Tables:
    def __init__(self, content: bytes) -> None:
        self._content, self._order = content, _BYTE_ORDERS[content[:4]]

    def pairs(self) -> Iterator[tuple[bytes, bytes]]:
        revision, count, keys, texts = self._numbers(4, 4)
        for row in range(count):
            yield self._string(keys, row), self._string(texts, row)
        if revision & 0xFFFF:
            _, macros, count, keys, texts = self._numbers(28, 5)
            for key, text in zip(
                self._numbers(keys, count), self._numbers(texts, count), strict=True
            ):
                yield self._with_macros(key, macros), self._with_macros(text, macros)

    def _with_macros(self, place: int, macros: int) -> bytes:
        """A string that is stored as plain segments, with the number of a macro after each."""
        (start,) = self._numbers(place, 1)
        parts: list[bytes] = []
        while True:
            length, macro = self._numbers(place + 4 + 4 * len(parts), 2)
            parts.append(self._bytes(start, length))
            if macro == _LAST_SEGMENT:
                return b"".join(parts).removesuffix(b"\0")
            name = self._string(macros, macro).removesuffix(b"\0")
            parts.append(name if name == b"I" else b"<%s>" % name)  # `%Id` asks for local digits
            start += length

    def _string(self, table: int, row: int) -> bytes:
        length, start = self._numbers(table + 8 * row, 2)
        return self._bytes(start, length)

    def _bytes(self, start: int, length: int) -> bytes:
        return struct.unpack_from(f"{length}s", self._content, start)[0]

    def _numbers(self, place: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"{self._order}{count}I", self._content, place)
