"""HTML pages and fragments. Text is translated a block at a time, and the markup stays as typed."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from itertools import accumulate, dropwhile, groupby

from preorder.core.errors import PreorderError
from preorder.corpus.formats.inline import Code, Passage, Piece, partners
from preorder.corpus.formats.xml_tree import decoded
from preorder.corpus.languages import Languages
from preorder.documents.html_tokens import BLOCKS, Token, tokenize
from preorder.documents.units import (
    Document,
    Edit,
    Translate,
    Unit,
    fill,
    require_languages,
    translate_units,
)
from preorder.messages.message import Message

_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^<>]*(?:charset|encoding)=["']?([\w.:-]+)""", re.I)
_MEANT_CHARSETS = {"iso-8859-1": "cp1252", "us-ascii": "cp1252", "utf-16": "utf-8"}  # by browsers
_ATTRIBUTE = re.compile(r"""([^\s/>=]++)(?:\s*+=\s*+("[^"]*"|'[^']*'|[^\s>]*))?""")
_LABELS = ("alt", "aria-description", "aria-label", "label", "placeholder", "title")
_SUMMARIES = ("description", "og:description", "og:title", "twitter:description", "twitter:title")
_BLANKS = " \t\r\n\f\ufeff"
_SPACE = re.compile(r"[ \t\r\n\f]+")
_UNKNOWN = Languages("und", "und")


def translate_html(
    texts: Sequence[str], translate: Translate, languages: Languages = _UNKNOWN
) -> list[str]:
    """Fragments or whole pages. A block whose tags do not come back well is left as it was."""
    for read in (_attributes, _blocks):
        documents = [read(text, "utf-8", "the HTML", languages) for text in texts]
        translations = translate_units(documents, translate)
        texts = [
            fill(each, each.text.encode(), translations).content.decode() for each in documents
        ]
    return list(texts)


def read_attributes(content: bytes, name: str, languages: Languages) -> Document:
    text, encoding = _decoded(content, name)
    for token in _pages(_tokens(text, name, languages)):
        require_languages(name, Languages(token.attributes.get("lang", ""), ""), languages)
    return _attributes(text, encoding, name, languages)


def read_text(content: bytes, name: str, languages: Languages) -> Document:
    return _blocks(*_decoded(content, name), name, languages)


def _decoded(content: bytes, name: str) -> tuple[str, str]:
    found = _CHARSET.search(content, 0, 4096)
    charset = found[1].decode().lower() if found else "utf-8"
    return decoded(content, name, _MEANT_CHARSETS.get(charset, charset))


def _tokens(text: str, name: str, languages: Languages) -> list[Token]:
    try:
        return tokenize(text, languages.source)
    except ValueError:
        raise PreorderError(f"{name} has a character reference of thousands of digits") from None


def _pages(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if (token.kind, token.value) == ("open", "html")][:1]


def _attributes(text: str, encoding: str, name: str, languages: Languages) -> Document:
    units = [
        Unit(place.start, [Message(place.text)], partial(_fill_attribute, place))
        for token in _tokens(text, name, languages)
        if token.labelled
        for place in _values(text, token, _shown_attributes(token))
        if any(map(str.isalpha, place.text))
    ]
    return Document(text, encoding, units, "xmlcharrefreplace")


def _shown_attributes(token: Token) -> tuple[str, ...]:
    """Those that people read. The value of a named button is also sent to the server."""
    given = token.attributes
    if token.value == "meta":
        return ("content",) if given.get("name", given.get("property")) in _SUMMARIES else ()
    if token.value in ("link", "style"):  # their titles name sets of styles
        return ()
    is_button = token.value == "input" and given.get("type") in ("button", "reset", "submit")
    return (*_LABELS, "value") if is_button and "name" not in given else _LABELS


def _values(text: str, token: Token, names: Sequence[str]) -> Iterator[Edit]:
    """The place of each of these attributes' values, with its quotes, and what it says."""
    for found in _ATTRIBUTE.finditer(text, token.start + 1 + len(token.value), token.end):
        if found[2] and (name := found[1].lower()) in names and name in token.attributes:
            yield Edit(*found.span(2), token.attributes[name])


def _fill_attribute(old: Edit, translations: list[str], _: object) -> list[Edit]:
    written = escape(translations[0], quote=False).replace('"', "&quot;")
    return [old._replace(text=f'"{written}"')] if translations[0] != old.text else []


def _blocks(text: str, encoding: str, name: str, languages: Languages) -> Document:
    tokens = _tokens(text, name, languages)
    runs = (run for block in _split(tokens) for run in _runs(text, block))
    units = [unit for run in runs if (unit := _unit(text, run))]
    heading = [
        place._replace(text=f'"{languages.target.replace("_", "-")}"')
        for page in _pages(tokens)
        for place in _values(text, page, ("lang", "xml:lang"))
        if languages.target != "und"
    ]
    return Document(text, encoding, units, "xmlcharrefreplace", heading)


def _split(tokens: list[Token]) -> Iterator[list[Token]]:
    groups = groupby(tokens, lambda token: token.kind != "text" and token.value in BLOCKS)
    return (list(group) for is_boundary, group in groups if not is_boundary)


def _runs(text: str, block: list[Token]) -> Iterator[list[Token]]:
    """The stretches of a block to translate, in which every tag has its other end.

    An element with no words beside it, such as each link of a menu, is translated by itself.
    """
    other_end = partners([_piece(text, token) for token in block])
    worded = _worded(block, other_end)
    run: list[Token] = []
    inside = [-1 in worded]  # for the block and each open pair, whether it is within a sentence
    for place, token in enumerate(block):
        if place in other_end and token.kind == "close":
            inside.pop()
        is_unpaired = token.kind in ("open", "close") and place not in other_end
        if inside[-1] and not is_unpaired:
            run.append(token)
        else:
            yield from _balanced(text, run)
            run = []
        if place in other_end and token.kind == "open":
            inside.append(inside[-1] or place in worded)
    yield from _balanced(text, run)


def _worded(block: list[Token], other_end: dict[int, int]) -> set[int]:
    """The opening tags with words of their own to translate, and -1 if the block has some."""
    worded, opened = set(), [-1]
    for place, token in enumerate(block):
        if place in other_end and token.kind == "open":
            opened.append(place)
        elif place in other_end:
            opened.pop()
        elif token.kind == "text" and token.translatable and any(map(str.isalpha, token.value)):
            worded.add(opened[-1])
    return worded


def _balanced(text: str, run: list[Token]) -> Iterator[list[Token]]:
    """Cut at the tags whose other ends a cut has left in another run."""
    other_end = partners([_piece(text, token) for token in run])
    groups = groupby(
        enumerate(run), lambda each: each[1].kind in ("text", "lone") or each[0] in other_end
    )
    return ([token for _, token in group] for is_whole, group in groups if is_whole)


def _piece(text: str, token: Token) -> Piece:
    if token.kind == "text" and token.translatable:
        return _SPACE.sub(" ", token.value)
    role = "lone" if token.kind == "text" else token.kind
    return Code(text[token.start : token.end], role, token.value)


def _unit(text: str, run: list[Token]) -> Unit | None:
    for _ in ("start", "end"):
        run = list(dropwhile(_is_margin, run))[::-1]
    if not run:
        return None
    pieces = list(_with_whole_codes(text, run))
    start, end = run[0].start, run[-1].end
    if isinstance(first := pieces[0], str) and text[start] in _BLANKS:
        pieces[0] = first.lstrip(_BLANKS)
        start = end - len(text[start:end].lstrip(_BLANKS))
    if isinstance(last := pieces[-1], str) and text[end - 1] in _BLANKS:
        pieces[-1] = last.rstrip(_BLANKS)
        end = start + len(text[start:end].rstrip(_BLANKS))
    if not (passage := Passage(pieces)).has_words:
        return None
    old = Edit(start, end, text[start:end])
    return Unit(start, [Message(passage.text)], partial(_fill_run, old, passage))


def _is_margin(token: Token) -> bool:
    """White space, a comment or a form's control, which at a sentence's edge is no part of it."""
    if token.kind == "text":
        return not token.value.strip(_BLANKS)
    return token.kind == "lone" and token.value in ("", "input")


def _with_whole_codes(text: str, run: list[Token]) -> Iterator[Piece]:
    """An element with nothing to translate in it is one code."""
    pieces = [_piece(text, token) for token in run]
    other_end = partners(pieces)
    texts_before = [0, *accumulate(isinstance(piece, str) for piece in pieces)]
    place = 0
    while place < len(run):
        last = other_end.get(place, place)
        if last > place and texts_before[last] == texts_before[place]:
            yield Code(text[run[place].start : run[last].end])
            place = last
        else:
            yield pieces[place]
        place += 1


def _fill_run(old: Edit, passage: Passage, translations: list[str], _: object) -> list[Edit]:
    no_break = "&nbsp;" if "&nbsp;" in old.text else "\xa0"  # plain XHTML does not know the name
    written = passage.write(
        translations[0], lambda text: escape(text, quote=False).replace("\xa0", no_break)
    )
    return [old._replace(text=written)] if translations[0] != passage.text else []
