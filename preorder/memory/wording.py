"""When two texts count as the same, and how one's translation is made to fit the other."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from preorder.corpus.languages import Languages, base_language, is_unspaced
from preorder.messages import numbers
from preorder.messages.atoms import Atom, find_atoms
from preorder.messages.characters import normalized, visible
from preorder.messages.patterns import Kind

_NUMBER = re.compile(rf"(?<![A-Za-z\d]){numbers.NUMBER.pattern}")
_NUMBER_MASK = "⟦number⟧"
_WORDS = (Kind.WORD, Kind.FRAME)  # atoms that are part of what a text says
_TYPOGRAPHY = str.maketrans("’‘“”", "''\"\"")


class Filler(NamedTuple):
    """A placeholder, any other atom, or a number."""

    start: int
    text: str
    atom: Atom | None

    @property
    def identity(self) -> str:
        return self.text if self.atom else numbers.value(self.text)


class Wording(NamedTuple):
    plain: str  # without the differences that a reader would not call any
    template: str | None  # the same with its fillers masked, if it has both those and words
    fillers: list[Filler]

    @staticmethod
    def of(text: str, language: str) -> Wording:
        spaced = " ".join(normalized(visible(text)).split())
        fillers, parts, done = list(_fillers(spaced, language)), [], 0
        for start, its_text, atom in fillers:
            parts += [spaced[done:start], atom.mask if atom else _NUMBER_MASK]
            done = start + len(its_text)
        parts.append(spaced[done:])
        has_both = fillers and any(map(str.isalpha, "".join(parts[::2])))
        return Wording(_plain(spaced), _plain("".join(parts)) if has_both else None, fillers)


def refilled(target: str, old: Wording, new: Wording, languages: Languages) -> str | None:
    """The translation of `old` with the fillers of `new`, unless it is in doubt which go where."""
    wanted: dict[str, list[tuple[Filler, Filler]]] = defaultdict(list)
    for before, after in zip(old.fillers, new.fillers, strict=True):
        wanted[before.identity].append((before, after))
    found: dict[str, list[Filler]] = defaultdict(list)
    for filler in _fillers(target, languages.target):
        found[filler.identity].append(filler)
    # An era's year or a converted unit would go stale.
    adds_numbers = any(not own[0].atom for key, own in found.items() if key not in wanted)
    edits = []
    for identity, changes in wanted.items():
        if all(before.text == after.text for before, after in changes):
            continue
        places, atom = found[identity], changes[0][0].atom
        if len({after.text for _, after in changes}) == 1:
            changes = changes[:1] * len(places)
        elif not (atom and atom.kind == Kind.FIELD):  # only fields are sure to keep their order
            return None
        if not places or len(places) != len(changes) or (adds_numbers and not atom):
            return None
        edits += [
            (place, _spelt(place, *pair)) for place, pair in zip(places, changes, strict=True)
        ]
    parts, done = [], 0
    for place, text in sorted(edits, key=lambda edit: edit[0].start):
        parts += [target[done : place.start], text]
        done = place.start + len(place.text)
    return "".join(parts) + target[done:]


def _spelt(place: Filler, before: Filler, after: Filler) -> str:
    """A number gets the digits and separators that the translator gave the one before it."""
    if place.atom or len(place.text) != len(before.text):
        return after.text
    signs = dict(zip(before.text, place.text, strict=True))
    zero, own_zero = (ord(each.text[0]) - int(each.text[0]) for each in (before, place))
    digits = {chr(zero + digit): chr(own_zero + digit) for digit in range(10)}
    exchanged = {new: old for old, new in signs.items() if not old.isdigit()}  # as `.` and `,` are
    return after.text.translate(str.maketrans(exchanged | signs | digits))


def _fillers(text: str, language: str) -> Iterator[Filler]:
    done, atoms = 0, find_atoms(text, None, _is_spaced(language))
    for start, atom in [*atoms, (len(text), None)]:
        for number in _NUMBER.finditer(text, done, start):
            yield Filler(number.start(), number[0], None)
        if atom and atom.kind not in _WORDS:
            yield Filler(start, atom.text, atom)
        done = start + len(atom.text) if atom else done


@lru_cache
def _is_spaced(language: str) -> bool:
    return not is_unspaced(language) and base_language(language) != "ko"


def _plain(text: str) -> str:
    return text if text.isascii() else text.translate(_TYPOGRAPHY)
