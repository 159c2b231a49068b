"""Finding what is copied and not translated: atoms, and the two ends of each span."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from preorder.messages import frames, masks, patterns
from preorder.messages.patterns import Kind

_MASKS = {Kind.LINK: masks.LINK, Kind.OPENING: masks.OPENING_TAG, Kind.CLOSING: masks.CLOSING_TAG}
MARKUP = frozenset((Kind.TAG, Kind.OPENING, Kind.CLOSING))
_TAG_NAME = re.compile(r"</?([\w:.-]+)")
_BLOCKS = frozenset(
    """br hr p div li ul ol dl dt dd table tr td th h1 h2 h3 h4 h5 h6 blockquote pre title option
    html body qt para item""".split()
)
_DIRECTIONS = {
    **dict.fromkeys("\u202a\u202b\u202c\u202d\u202e", "embedding"),
    **dict.fromkeys("\u2066\u2067\u2068\u2069", "isolate"),
}


class Atom(NamedTuple):
    text: str  # exactly as typed
    kind: Kind
    name: str = ""  # of markup; the two ends of a span have the same

    @staticmethod
    def of(text: str, kind: Kind) -> Atom:
        tag = _TAG_NAME.match(text) if kind in MARKUP else None
        return Atom(text, kind, tag[1].lower() if tag else _DIRECTIONS.get(text, ""))

    @property
    def mask(self) -> str:
        return _MASKS.get(self.kind, masks.VALUE)

    @property
    def is_block(self) -> bool:
        """Whether it is a tag, such as `<br>` or `<li>`, that no word may cross."""
        return self.name in _BLOCKS


Found = tuple[int, Atom]  # with the offset where it starts


def find_atoms(text: str, syntax: str | None = None, spaced: bool = True) -> list[Found]:
    """In order, with any of `Kind.WORD`. A pair of tags around nothing is one atom."""
    if not patterns.may_hold_markup(text):
        return []
    found: list[Found] = []
    for start, atom in _scan(text, range(len(text)), syntax, spaced, frames.Braces(text)):
        if atom.kind == Kind.CLOSING and found:
            opened, last = found[-1]
            between = text[opened + len(last.text) : start]
            if (last.kind, last.name) == (Kind.OPENING, atom.name) and not between.strip():
                found[-1] = opened, Atom(last.text + between + atom.text, Kind.TAG, last.name)
                continue
        found.append((start, atom))
    return found


def _scan(
    text: str, part: range, syntax: str | None, spaced: bool, braces: frames.Braces
) -> Iterator[Found]:
    table, place = patterns.table(syntax, spaced), part.start
    while match := table.search(text, place, part.stop):
        start, place = match.span()
        if match.lastgroup == "span":
            opening, closing = match["opening_end"], match["closing_end"]
            inside, name = range(start + len(opening), place - len(closing)), f"at {start}"
            yield start, Atom(opening, Kind.OPENING, name)
            yield from _scan(text, inside, syntax, spaced, braces)
            yield inside.stop, Atom(closing, Kind.CLOSING, name)
        elif match.lastgroup == Kind.FRAME:
            place = stop if (stop := braces.stops.get(start, place)) <= part.stop else place
            yield start, Atom(text[start:place], Kind.FRAME)
        else:
            yield start, Atom.of(match[0], Kind(str(match.lastgroup)))


@lru_cache(1 << 18)
def as_atom(token: str) -> Atom | None:
    """For tokenized text, where an atom is a whole token."""
    found = find_atoms(token)
    whole = len(found) == 1 and found[0][1].text == token
    return found[0][1] if whole and found[0][1].kind != Kind.WORD else None


def pair_ends(atoms: Mapping[int, Atom]) -> dict[int, int]:
    """From each span's opening end to its closing one. Spans nest; other ends stay unpaired."""
    spans = {}
    opened: list[tuple[str, int]] = []
    waiting: Counter[str] = Counter()
    for place, (_, kind, name) in atoms.items():
        if kind == Kind.OPENING:
            opened.append((name, place))
            waiting[name] += 1
        elif kind == Kind.CLOSING and waiting[name]:
            while (innermost := opened.pop())[0] != name:  # such as <br>, which is never closed
                waiting[innermost[0]] -= 1
            waiting[name] -= 1
            spans[innermost[1]] = place
    return spans
