"""Qt Linguist's .ts files: empty translations are filled, and marked unfinished."""

import re
from collections.abc import Iterator
from functools import partial

from preorder.corpus.formats import qt
from preorder.corpus.formats.inline import Passage
from preorder.corpus.formats.xml_tree import Element, escaped, parse_xml
from preorder.corpus.languages import Languages
from preorder.documents.units import Document, Edit, Unit, require_languages, space_before
from preorder.messages.message import Message, Rating

_NOTE = re.compile(r"\s*preorder: \w+, confidence [\d.]+")


def read(content: bytes, name: str, languages: Languages) -> Document:
    root, encoding = parse_xml(content, name, "TS")
    declared = qt.declared_languages(root)
    require_languages(name, declared, languages)
    units = list(_units(root, qt.numerus_counts(declared.target or languages.target)))
    heading = []
    if not declared.target and languages.target != "und":
        tag = root.opening({"language": languages.target.replace("-", "_")})
        heading.append(Edit(root.start, root.inner_start, tag))
    return Document(root.document, encoding, units, "xmlcharrefreplace", heading)


def _units(root: Element, counts: tuple[int, ...]) -> Iterator[Unit]:
    for message, source, translation in qt.messages(root):
        passage, context = qt.passage(source), qt.context_of(message)
        if message.get("numerus") == "yes":
            forms = translation.children("numerusform") if translation else []
            kept = {index: form.raw for index, form in enumerate(forms) if form.text}
            messages = [
                Message(qt.inflected(passage.text, count), "qt-plural", count, context)
                for index, count in enumerate(counts)
                if index not in kept
            ]
        else:
            kept, messages = None, [Message(passage.text, "qt", context=context)]
        is_done = translation and not kept and translation.text.strip()
        if messages and source.text.strip() and not is_done:
            yield Unit(message.start, messages, partial(_fill, message, passage, kept))


def _fill(
    message: Element,
    passage: Passage,
    kept: dict[int, str] | None,
    translations: list[str],
    rating: Rating | None,
) -> list[Edit]:
    """`kept` has the numerus forms that are already there, if the message has such forms."""
    texts = [passage.write(text, _escaped) for text in translations]
    translation, last = message.child("translation"), message.children()[-1]
    space = space_before(message.document, (translation or last).start)
    inner = texts[0]
    if kept is not None:
        new = (f"<numerusform>{text}</numerusform>" for text in texts)
        forms = (kept.get(index) or next(new) for index in range(len(kept) + len(texts)))
        inner = "".join(f"{space}{'    ' if space else ''}{form}" for form in forms) + space
    notes = [_note(message, rating, space)] if rating else []
    if translation:
        written = translation.rewritten(inner, {"type": "unfinished", **_one_length(translation)})
        return [*notes, Edit(translation.start, translation.end, written)]
    return [
        *notes,
        Edit(last.end, last.end, f'{space}<translation type="unfinished">{inner}</translation>'),
    ]


def _note(message: Element, rating: Rating, space: str) -> Edit:
    """A message has one translator's comment, which comes before its translation."""
    note = f"preorder: {rating}"
    if comment := message.child("translatorcomment"):
        own = _NOTE.sub("", comment.inner)
        return Edit(
            comment.start, comment.end, comment.rewritten(f"{own}\n{note}" if own else note)
        )
    written = f"<translatorcomment>{note}</translatorcomment>"
    if translation := message.child("translation"):
        return Edit(translation.start, translation.start, written + space)
    end = message.children()[-1].end
    return Edit(end, end, space + written)


def _one_length(translation: Element) -> dict[str, str]:
    return {"variants": "no"} if translation.get("variants") == "yes" else {}


def _escaped(text: str) -> str:
    """With the quotes as Qt's tools write them, so that their next run changes nothing."""
    return escaped(text).replace('"', "&quot;").replace("'", "&apos;")
