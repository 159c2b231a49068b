"""XML as a tree that knows its places in the text, so that an edit can leave the rest as it was.

Expat reads no other file. A reference to an entity of the document's own is kept as a code.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from preorder.core.errors import LineError, PreorderError
from preorder.corpus.formats.inline import Code, Piece, UnfitError

MAX_DEPTH = 200
_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_DECLARATION = re.compile(rb"""<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""")
_TAG = re.compile(r"""<(?:[^"'>]++|"[^"]*"|'[^']*')*+>""")
_ATTRIBUTE = re.compile(r"""(?<=\s)([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})


@dataclass(slots=True, eq=False)
class Element:
    document: str = field(repr=False)
    tag: str  # with its prefix, if it has one
    attributes: dict[str, str]
    start: int
    inner_start: int
    inner_end: int = 0
    end: int = 0
    content: list[Piece | Element] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.tag.rpartition(":")[2]

    @property
    def raw(self) -> str:
        return self.document[self.start : self.end]

    @property
    def inner(self) -> str:
        return self.document[self.inner_start : self.inner_end]

    @property
    def text(self) -> str:
        texts = (part.text if isinstance(part, Element) else part for part in self.content)
        return "".join(text for text in texts if isinstance(text, str))

    def get(self, attribute: str, default: str = "") -> str:
        return self.attributes.get(attribute, default)

    def children(self, *names: str) -> list[Element]:
        """Those of these names, or all."""
        elements = (part for part in self.content if isinstance(part, Element))
        return [each for each in elements if not names or each.name in names]

    def child(self, name: str) -> Element | None:
        return next(iter(self.children(name)), None)

    def descendants(self, name: str) -> Iterator[Element]:
        for child in self.children():
            yield from [child] if child.name == name else child.descendants(name)

    def pieces(self, code: Callable[[Element], Code | None]) -> Iterator[Piece]:
        """Text and codes. An element for which `code` gives none is a pair of ends round text."""
        for part in self.content:
            if not isinstance(part, Element):
                yield part
            elif whole := code(part):
                yield whole
            elif not part.content:
                yield Code(part.raw)
            else:
                ordered = part.get("canReorder") in ("no", "firstNo")
                yield Code(part.opening(), "open", part.tag, ordered=ordered)
                yield from part.pieces(code)
                yield Code(f"</{part.tag}>", "close", part.tag)

    def opening(self, changes: dict[str, str] | None = None) -> str:
        """The start tag, with some attributes set. That of an empty element loses its slash."""
        wanted = {
            name: '{}="{}"'.format(name, escaped(value).replace('"', "&quot;"))
            for name, value in (changes or {}).items()
        }
        tag = self.document[self.start : self.inner_start - 1].removesuffix("/")
        tag = _ATTRIBUTE.sub(lambda found: wanted.pop(found[1], found[0]), tag)
        return " ".join([tag.rstrip(), *wanted.values()]) + ">" if wanted else f"{tag}>"

    def rewritten(self, inner: str, changes: dict[str, str] | None = None) -> str:
        return f"{self.opening(changes)}{inner}</{self.tag}>"


def escaped(text: str) -> str:
    if _FORBIDDEN.search(text):
        raise UnfitError("XML cannot hold a control character of its translation")
    return text.translate(_ESCAPES)


def decoded(content: bytes, name: object, declared: str) -> tuple[str, str]:
    """The text, with its byte-order mark if it has one, and its encoding."""
    encoding = next((each for bom, each in _BOMS.items() if content.startswith(bom)), declared)
    try:
        return content.decode(encoding), encoding
    except UnicodeError, LookupError:
        raise PreorderError(
            f"{name} is not {encoding} text: save it as UTF-8, and declare no other encoding"
        ) from None


def parse_xml(content: bytes, name: object, root: str) -> tuple[Element, str]:
    """The root element, which must be called `root`, and the file's encoding."""
    declared = _DECLARATION.match(content)
    text, encoding = decoded(content, name, declared[1].decode() if declared else "utf-8")
    found = _Builder(text, str(name)).build()
    if found.name != root:
        raise PreorderError(f"{name} starts with <{found.name}>, where its format has <{root}>")
    return found, encoding


class _Builder:
    def __init__(self, text: str, name: str) -> None:
        self._text, self._name, self._bytes = text, name, text.encode()
        self._byte = self._character = 0  # one place, counted both ways
        self._open = [Element(text, "", {}, 0, 0)]
        parser = self._parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: self._open[-1].content.append(text)
        parser.DefaultHandler = self._other  # which also keeps entities from being expanded

    def build(self) -> Element:
        try:
            self._parser.Parse(self._bytes, True)
        except expat.ExpatError as error:
            problem = f"not valid XML: {expat.ErrorString(error.code)}"
            raise LineError(self._name, error.lineno, problem) from None
        return self._open[0].children()[0]

    def _tag_span(self) -> tuple[int, int]:
        byte = self._parser.CurrentByteIndex
        self._character += len(self._bytes[self._byte : byte].decode())
        self._byte = byte
        tag = _TAG.match(self._text, self._character)
        assert tag, "expat has just read it"
        return tag.span()

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) > MAX_DEPTH:
            problem = f"nested deeper than the limit of {MAX_DEPTH} elements"
            raise LineError(self._name, self._parser.CurrentLineNumber, problem)
        element = Element(self._text, tag, attributes, *self._tag_span())
        self._open[-1].content.append(element)
        self._open.append(element)

    def _end(self, _: str) -> None:
        element = self._open.pop()
        is_empty = self._text[element.inner_start - 2] == "/"
        span = (element.inner_start,) * 2 if is_empty else self._tag_span()
        element.inner_end, element.end = span

    def _other(self, raw: str) -> None:
        if raw.startswith("&"):
            self._open[-1].content.append(Code(raw))
