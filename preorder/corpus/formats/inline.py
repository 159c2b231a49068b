"""Text with a format's inline codes, which the models are shown as `<g1>…</g1>` and `<x2/>`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Literal, NamedTuple

_TAG = re.compile(r"(</?[gx]\d+/?>)")
# A format field that a code may stand for. The models must see it: it may be the count of a plural,
# or take its argument by its place.
_FIELD = re.compile(r"%(?:\d+\$|\(\w+\))?[-+#0,]?\d*(?:\.\d+)?l{0,2}[sdifu@]|\{\w*\}")


class Code(NamedTuple):
    raw: str  # as the file has it
    role: Literal["lone", "open", "close"] = "lone"
    key: str = ""  # the same for two ends
    content: str = ""  # the text that a lone code stands for
    ordered: bool = False  # whether it must keep its place among other such codes


Piece = str | Code


class UnfitError(Exception):
    """A translation cannot be written in its unit's place. The message says why."""


def partners(pieces: Sequence[Piece]) -> dict[int, int]:
    """The place of each end's other end, for the pairs that nest well."""
    found: dict[int, int] = {}
    opened: list[tuple[str, int]] = []
    waiting: Counter[str] = Counter()
    for place, piece in enumerate(pieces):
        if isinstance(piece, str) or piece.role == "lone":
            continue
        if piece.role == "open":
            opened.append((piece.key, place))
            waiting[piece.key] += 1
            continue
        while waiting[piece.key]:
            key, start = opened.pop()
            waiting[key] -= 1
            if key == piece.key:
                found |= {start: place, place: start}
                break
    return found


class Passage:
    """`text` is what to translate, and `write` puts the codes back in its translation."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        plain = "".join(piece for piece in pieces if isinstance(piece, str))
        self.has_words = any(map(str.isalpha, plain))
        self._codes: dict[str, Code] = {}
        self._fields: dict[str, str] = {}  # by the opening tag that is put round each
        taken = {tag.strip("</gx>") for tag in _TAG.findall(plain)}
        numbers = (number for number in map(str, count(1)) if number not in taken)
        self.text = "".join(self._shown(pieces, numbers))

    def _shown(self, pieces: Sequence[Piece], numbers: Iterator[str]) -> Iterator[str]:
        other_end = partners(pieces)
        closing: dict[int, str] = {}
        for place, piece in enumerate(pieces):
            if isinstance(piece, str):
                yield piece
            elif place in closing:
                self._codes[closing[place]] = piece
                yield closing[place]
            elif place in other_end:
                name = f"g{next(numbers)}"
                closing[other_end[place]] = f"</{name}>"
                self._codes[f"<{name}>"] = piece
                yield f"<{name}>"
            elif _FIELD.fullmatch(piece.content):
                name = f"g{next(numbers)}"
                self._codes |= {f"<{name}>": piece, f"</{name}>": Code("")}
                self._fields[f"<{name}>"] = piece.content
                yield f"<{name}>{piece.content}</{name}>"
            else:
                tag = f"<x{next(numbers)}/>"
                self._codes[tag] = piece._replace(ordered=piece.ordered or piece.role != "lone")
                yield tag

    def write(self, translation: str, escape: Callable[[str], str]) -> str:
        parts = self._split(translation)
        self._check(parts[1::2])
        for place in range(1, len(parts), 2):
            if field := self._fields.get(parts[place]):
                if parts[place + 1].strip() != field or parts[place + 2] != f"</{parts[place][1:]}":
                    raise UnfitError("a format field came back outside its inline code")
                parts[place + 1] = ""
        return "".join(
            self._codes[part].raw if place % 2 else escape(part) if part else ""
            for place, part in enumerate(parts)
        )

    def _split(self, translation: str) -> list[str]:
        """Text at even places, and this passage's own tags at odd ones."""
        parts, start = [], 0
        for tag in _TAG.finditer(translation):
            if tag[0] in self._codes:
                parts += [translation[start : tag.start()], tag[0]]
                start = tag.end()
        return [*parts, translation[start:]]

    def _check(self, tags: list[str]) -> None:
        if Counter(tags) != Counter(list(self._codes)):
            raise UnfitError("its inline codes did not each come back once")
        opened: list[str] = []
        for tag in tags:
            if tag.startswith("<g"):
                opened.append(tag[1:])
            elif tag.startswith("</") and (not opened or opened.pop() != tag[2:]):
                raise UnfitError("its inline codes came back badly nested")
        before, after = (
            [tag for tag in each if self._codes[tag].ordered] for each in (self._codes, tags)
        )
        if before != after:
            raise UnfitError("inline codes that must keep their order came back in another")
