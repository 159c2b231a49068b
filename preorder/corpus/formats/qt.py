"""Qt Linguist's .ts files: their messages, and the finished ones as a corpus."""

import re
from collections.abc import Iterator
from pathlib import Path

from preorder.core.files import open_bytes
from preorder.corpus.formats.approved import Approved
from preorder.corpus.formats.declared import pair_step
from preorder.corpus.formats.inline import Code, Passage
from preorder.corpus.formats.xml_tree import Element, parse_xml
from preorder.corpus.languages import Languages, base_language

# A number for each numerus form, where a language does not have just a singular and a plural. Qt's
# rules are its own: it gives Turkish one form and Spanish two, where CLDR gives two and three.
_COUNTS = {
    language: counts
    for counts, languages in {
        (1,): "bo dz fa gn hu id ja jv ko ms my om su th tr tt vi yo za zh",
        (1, 2, 3): "dv ga gv iu mi mk sa se",
        (1, 2, 0): "lv",
        (1, 2, 5): "be bs cs hr pl ru sk sr uk",
        (1, 2, 10): "lt",
        (1, 2, 20): "ro",
        (1, 2, 3, 5): "sl",
        (1, 2, 3, 20): "gd",
        (1, 2, 11, 20): "mt",
        (0, 1, 2, 6, 7): "cy",
        (0, 1, 2, 3, 11, 100): "ar",
    }.items()
    for language in languages.split()
}
_OPTIONAL_ENDING = re.compile(r"(?<=[a-z])\((e?s)\)")


def declared_languages(root: Element) -> Languages:
    source, target = root.get("sourcelanguage"), root.get("language")
    return Languages("" if source in ("C", "POSIX") else source, target)


def messages(root: Element) -> Iterator[tuple[Element, Element, Element | None]]:
    """Each message that the program still has, with its source and its translation."""
    for context in root.children("context"):
        for message in context.children("message"):
            source, translation = message.child("source"), message.child("translation")
            if source and not (translation and translation.get("type") in ("obsolete", "vanished")):
                yield message, source, translation


def context_of(message: Element) -> str | None:
    """Its disambiguation. The name of its `<context>` is only that of a class in the program."""
    return comment.text or None if (comment := message.child("comment")) else None


def numerus_counts(language: str) -> tuple[int, ...]:
    return _COUNTS.get(base_language(language), (1, 2))


def inflected(source: str, count: int) -> str:
    """`%n file(s)` as English has it for this count."""
    return _OPTIONAL_ENDING.sub("" if count == 1 else r"\1", source)


def passage(element: Element) -> Passage:
    """Of a text with several lengths, the first, which is the fullest."""
    fullest = element.child("lengthvariant") or element
    return Passage(list(fullest.pieces(lambda byte: Code(byte.raw))))


def read_qt(path: Path, languages: Languages) -> Iterator[Approved]:
    with open_bytes(path) as stream:
        root, _ = parse_xml(stream.read(), path, "TS")
    step = pair_step(path, declared_languages(root), languages)
    counts = numerus_counts(languages.target if step == 1 else languages.source)
    return (each.oriented(step) for each in _finished(root, counts))


def _finished(root: Element, counts: tuple[int, ...]) -> Iterator[Approved]:
    for message, source, translation in messages(root):
        if not translation or translation.get("type") == "unfinished":
            continue
        text, forms = passage(source).text, translation.children("numerusform")
        if not forms:
            yield Approved(text, passage(translation).text, context_of(message))
        elif len(forms) == len(counts):
            for form, count in zip(forms, counts, strict=True):
                yield Approved(
                    inflected(text, count), passage(form).text, context_of(message), count
                )
