"""HTML as a flat list of tags and texts, each with its place and whether it may be translated."""

import re
from collections import Counter
from html.parser import HTMLParser
from typing import Literal, NamedTuple

from preorder.corpus.formats.declared import fits
from preorder.corpus.languages import Languages

_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_VERBATIM = frozenset(
    "code iframe kbd math noembed noframes pre samp script style svg textarea tt var xmp".split()
)
# Words never cross the tags of these. All other elements are inline.
BLOCKS = frozenset(
    """address article aside blockquote body br button caption center col colgroup dd details dialog
    div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html
    legend li link main menu meta nav noscript ol optgroup option p pre rp rt script search section
    select style summary table tbody td template textarea tfoot th thead title tr ul""".split()
)
_IN_PARAGRAPHS = frozenset(
    "br button noscript option optgroup rp rt script select textarea".split()
)
_CELLS = ("td", "th")
# The open elements that a start tag ends, since their end tags may be left out.
_ENDS = {
    **dict.fromkeys(BLOCKS - _IN_PARAGRAPHS, ("p",)),
    **dict.fromkeys(("dd", "dt"), ("p", "dd", "dt")),
    **dict.fromkeys(_CELLS, ("p", *_CELLS)),
    **dict.fromkeys(("tbody", "tfoot"), ("p", *_CELLS, "tr", "thead", "tbody", "caption")),
    "body": ("head",),
    "li": ("p", "li"),
    "optgroup": ("option", "optgroup"),
    "option": ("option",),
    "tr": ("p", *_CELLS, "tr", "caption"),
}


class Token(NamedTuple):
    kind: Literal["text", "open", "close", "lone"]
    start: int
    end: int
    value: str  # a text without its character references, or an element's name
    attributes: dict[str, str]
    translatable: bool  # for a text, or for what an element holds
    labelled: bool = False  # whether an element's attributes are translatable


class _Open(NamedTuple):
    name: str
    allowed: bool  # by `translate` and its like
    verbatim: bool
    foreign: bool

    @property
    def translatable(self) -> bool:
        return self.allowed and not (self.verbatim or self.foreign)


def tokenize(text: str, language: str) -> list[Token]:
    """What has another `lang` is not translatable. A tag that never ends makes no token."""
    parser = _Tokenizer(text, language)
    # The `<` lets a last `&` through. `close` would take quadratic time over unfinished tags.
    parser.feed(f"{text}<")
    ends = [token.start for token in parser.tokens[1:]] + [parser.place()]
    return [token._replace(end=end) for token, end in zip(parser.tokens, ends, strict=False)]


class _Tokenizer(HTMLParser):
    def __init__(self, text: str, language: str) -> None:
        super().__init__()
        self.tokens: list[Token] = []
        self._languages = Languages(language, "")
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._open = [_Open("", True, False, False)]
        self._counts: Counter[str] = Counter()

    def place(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while self._open[-1].name in _ENDS.get(tag, ()):
            self._pop()
        attributes = {name: value or "" for name, value in reversed(attrs)}
        element = self._element(tag, attributes)
        labelled = element._replace(verbatim=self._open[-1].verbatim).translatable
        kind: Literal["lone", "open"] = "lone" if tag in _VOID else "open"
        self.tokens.append(
            Token(kind, self.place(), 0, tag, attributes, element.translatable, labelled)
        )
        if kind == "open":
            self._open.append(element)
            self._counts[tag] += 1

    def _element(self, tag: str, attributes: dict[str, str]) -> _Open:
        _, allowed, verbatim, foreign = self._open[-1]
        choice = attributes.get("translate", "inherit").lower()
        if choice == "no" or "notranslate" in attributes.get("class", "").split():
            allowed = False
        elif choice in ("yes", ""):
            allowed = True
        # A page's own `lang` is often a template's, and not to be trusted.
        if "lang" in attributes and tag != "html":
            foreign = not fits(Languages(attributes["lang"], ""), self._languages)
        return _Open(tag, allowed, verbatim or tag in _VERBATIM, foreign)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in _VOID:
            self._pop()
            self.tokens[-1] = self.tokens[-1]._replace(kind="lone")

    def handle_endtag(self, tag: str) -> None:
        self.tokens.append(Token("close", self.place(), 0, tag, {}, self._open[-1].translatable))
        while self._counts[tag] and self._pop() != tag:
            pass

    def _pop(self) -> str:
        name = self._open.pop().name
        self._counts[name] -= 1
        return name

    def handle_data(self, data: str) -> None:
        self.tokens.append(Token("text", self.place(), 0, data, {}, self._open[-1].translatable))

    def handle_comment(self, data: str) -> None:
        self.tokens.append(Token("lone", self.place(), 0, "", {}, False))

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """As browsers do. The inherited method fails on all but a few keywords."""
        return self.parse_bogus_comment(i)
