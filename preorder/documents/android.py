"""Android's string resources: strings, arrays and plurals are replaced by their translations."""

import re
from collections.abc import Iterator
from functools import partial

from preorder.corpus.formats.inline import Code, Passage, Piece
from preorder.corpus.formats.xml_tree import Element, escaped, parse_xml
from preorder.corpus.languages import Languages
from preorder.documents.categories import target_categories
from preorder.documents.units import Document, Edit, Unit, require_languages, space_before
from preorder.messages.message import Message, Rating

_SYNTAX = re.compile(r'\\u[0-9A-Fa-f]{4}|\\.?|"|[ \t\r\n]+', re.DOTALL)
_LETTERS = {"n": "\n", "t": "\t"}
_ESCAPES = {code: f"\\u{code:04x}" for code in range(32)} | str.maketrans(
    {"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\t": "\\t"}
)


def read(content: bytes, name: str, languages: Languages) -> Document:
    root, encoding = parse_xml(content, name, "resources")
    require_languages(name, Languages(root.get("tools:locale"), ""), languages)
    heading = []
    if root.get("tools:locale"):
        tag = root.opening({"tools:locale": languages.target})
        heading.append(Edit(root.start, root.inner_start, tag))
    units = list(_units(root, languages)) if _is_translatable(root) else []
    return Document(root.document, encoding, units, "xmlcharrefreplace", heading)


def _is_translatable(element: Element) -> bool:
    return "false" not in (element.get("translatable"), element.get("translate"))


def _units(root: Element, languages: Languages) -> Iterator[Unit]:
    for resource in filter(_is_translatable, root.children()):
        items = resource.children("item")
        by_category = {item.get("quantity"): item for item in items}
        if resource.name == "plurals" and "other" in by_category:
            yield _plurals(items, by_category, languages)
            continue
        if resource.name == "string" or (resource.name, resource.get("type")) == ("item", "string"):
            items = [resource]
        elif resource.name not in ("string-array", "plurals"):
            continue
        for item in filter(_is_translatable, items):
            if (passage := _passage(item)).has_words:
                yield Unit(item.start, [Message(passage.text)], partial(_fill, item, passage))


def _fill(
    item: Element, passage: Passage, translations: list[str], rating: Rating | None
) -> list[Edit]:
    written = _written(item, passage, translations[0])
    return [*_note(item, rating), Edit(item.inner_start, item.inner_end, written)]


def _note(item: Element, rating: Rating | None) -> list[Edit]:
    comment = f"<!-- preorder: {rating} -->{space_before(item.document, item.start)}"
    return [Edit(item.start, item.start, comment)] if rating else []


def _plurals(items: list[Element], by_category: dict[str, Element], languages: Languages) -> Unit:
    passages = {category: _passage(item) for category, item in by_category.items()}
    wanted = target_categories({name: each.text for name, each in passages.items()}, languages)

    def fill(translations: list[str], rating: Rating | None) -> list[Edit]:
        written = []
        for (category, (source, _)), text in zip(wanted.items(), translations, strict=True):
            item = by_category[source]
            inner = _written(item, passages[source], text)
            written.append(item.rewritten(inner, {"quantity": category}))
        space = space_before(items[0].document, items[0].start)
        return [*_note(items[0], rating), Edit(items[0].start, items[-1].end, space.join(written))]

    messages = [Message(passages[source].text, count=count) for source, count in wanted.values()]
    return Unit(items[0].start, messages, fill)


def _passage(item: Element) -> Passage:
    if item.text.lstrip().startswith(("@", "?")):  # a reference to another resource
        return Passage([Code(item.inner)])
    return Passage(_unescaped(list(item.pieces(_code))))


def _code(element: Element) -> Code | None:
    """`<xliff:g>` holds what must not be translated."""
    return Code(element.raw, content=element.text) if element.name == "g" else None


def _unescaped(pieces: list[Piece]) -> list[Piece]:
    """As Android reads them: outside double quotes, white space collapses."""
    is_quoted = False

    def meaning(found: re.Match[str]) -> str:
        nonlocal is_quoted
        if found[0] == '"':
            is_quoted = not is_quoted
            return ""
        if found[0][0] != "\\":
            return found[0] if is_quoted else " "
        rest = found[0][1:]
        return chr(int(rest[1:], 16)) if len(rest) > 1 else _LETTERS.get(rest, rest)

    read: list[Piece] = []
    for place, piece in enumerate(pieces):
        if isinstance(piece, str):
            piece = piece.lstrip(" \t\r\n") if place == 0 else piece
            piece = _without_last_space(piece) if place == len(pieces) - 1 else piece
            halves = _SYNTAX.sub(meaning, piece).encode("utf-16", "surrogatepass")
            piece = halves.decode("utf-16", "replace")  # an emoji is escaped as two halves
        read.append(piece)
    return read


def _without_last_space(text: str) -> str:
    bare = text.rstrip(" \t\r\n")
    return text[: len(bare) + 1] if (len(bare) - len(bare.rstrip("\\"))) % 2 else bare


def _written(item: Element, passage: Passage, translation: str) -> str:
    if translation == passage.text:
        return item.inner
    # Android drops a space that is at an end or follows another, unless it is escaped.
    inner = passage.write(translation, lambda text: escaped(_escaped(text)))
    inner = re.sub(r"\A | \Z", r"\\u0020", inner)
    return f"\\{inner}" if inner.startswith(("@", "?")) else inner


def _escaped(text: str) -> str:
    return re.sub("(?<= ) ", r"\\u0020", text.translate(_ESCAPES))
