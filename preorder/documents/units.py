"""What every format gives, units of messages, and how their translations become the new file."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from preorder.core.errors import PreorderError
from preorder.corpus.formats.declared import described, fits
from preorder.corpus.formats.inline import UnfitError
from preorder.corpus.languages import Languages
from preorder.messages.message import Answer, Message, Rating

Translate = Callable[[list[Message]], list[Answer]]

_BATCH_MESSAGES = 2000
_LINE_END = re.compile(r"\r\n?|\n")


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    within: tuple[str, str] = ("", "")  # what goes once around all the insertions at its place


class Unit(NamedTuple):
    """What is filled and marked as one, such as an entry with all its plural forms."""

    start: int
    messages: list[Message]
    # From their translations, and the rating of the worst. It may raise UnfitError.
    fill: Callable[[list[str], Rating | None], list[Edit]]


class Document(NamedTuple):
    text: str
    encoding: str
    units: list[Unit]
    errors: str = "strict"  # how to write a character that the encoding lacks
    heading: Sequence[Edit] = ()  # made if any unit is filled, such as naming the language


class Filled(NamedTuple):
    content: bytes
    translated: int  # units
    left: list[str]  # for each unit that could not be, its line and the reason


def refused(start: int, reason: str) -> Unit:
    """A unit that ought to be filled, and cannot be."""

    def fill(*_: object) -> list[Edit]:
        raise UnfitError(reason)

    return Unit(start, [], fill)


def require_languages(name: str, declared: Languages, model: Languages) -> None:
    if not fits(declared, model):
        raise PreorderError(
            f"{name} is to be translated {described(declared)}, but the model translates "
            f"{described(model)}"
        )


def line_end(text: str) -> str:
    return found[0] if (found := _LINE_END.search(text)) else "\n"


def space_before(text: str, place: int) -> str:
    """The last line break and the indentation, for a sibling of what starts at `place`."""
    start = place
    while start and text[start - 1] in " \t":
        start -= 1
    for ending in ("\r\n", "\n", "\r"):
        if text.endswith(ending, 0, start):
            return ending + text[start:place]
    return text[start:place]


def translate_units(documents: Iterable[Document], translate: Translate) -> dict[Message, Answer]:
    units = (unit for document in documents for unit in document.units)
    messages = list(dict.fromkeys(message for unit in units for message in unit.messages))
    translations: dict[Message, Answer] = {}
    for start in range(0, len(messages), _BATCH_MESSAGES):
        batch = messages[start : start + _BATCH_MESSAGES]
        translations.update(zip(batch, translate(batch), strict=True))
    return translations


def fill(document: Document, content: bytes, translations: dict[Message, Answer]) -> Filled:
    """`content` is what the document was read from."""
    edits, count, unfit = [], 0, []
    wrappers: dict[int, tuple[str, str]] = {}
    for unit in document.units:
        try:
            own = unit.fill(*_translated(unit, translations))
            edits += _encoded(document, own)
            wrappers |= {edit.start: edit.within for edit in own if any(edit.within)}
            count += 1
        except UnfitError as error:
            unfit.append((unit.start, error))
    if count:
        starts, ends = (
            [Edit(at, at, pair[side]) for at, pair in wrappers.items()] for side in (0, 1)
        )
        edits = [
            *_encoded(document, [*document.heading, *starts]),
            *edits,
            *_encoded(document, ends),
        ]
    breaks = [found.end() for found in _LINE_END.finditer(document.text)] if unfit else []
    left = [f"line {bisect_right(breaks, start) + 1}: {error}" for start, error in unfit]
    return Filled(b"".join(_spliced(document, content, edits)), count, left)


def _translated(unit: Unit, translations: dict[Message, Answer]) -> tuple[list[str], Rating | None]:
    answers = [translations[message] for message in unit.messages]
    if any(x.text.strip() and not translations[x].text.strip() for x in unit.messages):
        raise UnfitError("its translation is empty")
    ratings = (rating for _, rating in answers if rating)
    return [text for text, _ in answers], min(ratings, key=lambda x: x.confidence, default=None)


def _encoded(document: Document, edits: Iterable[Edit]) -> list[tuple[int, int, bytes]]:
    try:
        return [
            (start, end, text.encode(document.encoding, document.errors))
            for start, end, text, _ in edits
        ]
    except UnicodeEncodeError as error:
        raise UnfitError(
            f"{document.encoding} cannot write {error.object[error.start]!r}: convert the file "
            "to UTF-8"
        ) from None


def _spliced(
    document: Document, content: bytes, edits: list[tuple[int, int, bytes]]
) -> Iterator[bytes]:
    """The rest is copied, not encoded anew, since some encodings have two codes for a character."""

    def size(start: int, end: int) -> int:
        return len(document.text[start:end].encode(document.encoding, "surrogateescape"))

    place = byte = 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        kept = byte + size(place, start)
        yield content[byte:kept] + new
        place, byte = end, kept + size(start, end)
    yield content[byte:]
