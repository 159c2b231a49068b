"""XLIFF 1.2 and 2.0: their segments, and the finished ones as a corpus."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from preorder.core.errors import PreorderError
from preorder.core.files import open_bytes
from preorder.corpus.formats.approved import Approved
from preorder.corpus.formats.declared import fits, pair_step
from preorder.corpus.formats.inline import Code, Passage
from preorder.corpus.formats.plurals import gettext_forms, gettext_rule
from preorder.corpus.formats.xml_tree import Element, escaped, parse_xml
from preorder.corpus.languages import Languages

REVIEW_SUBSTATE = "preorder:needs-review"  # 2.0 leaves such details to each tool's own prefix
_OPENING, _CLOSING = ("bpt", "bx", "sc", "sm"), ("ept", "ex", "ec", "em")


class Part(NamedTuple):
    """What has one pair of languages: a `<file>` of 1.2, or the whole of a 2.0 document."""

    element: Element
    languages: Languages


class Segment(NamedTuple):
    element: Element  # a `<trans-unit>` of 1.2, or a `<segment>` of 2.0
    parent: Element
    source: Element
    target: Element | None

    @property
    def state(self) -> str:
        holder = self.element if self.element.name == "segment" else self.target
        return holder.get("state") if holder else ""

    @property
    def context(self) -> str | None:
        """The `msgctxt` of a converted catalog."""
        found = self.element.descendants("context")
        return next((x.text for x in found if x.get("context-type") == "x-gettext-msgctxt"), None)


def parts(root: Element) -> list[Part]:
    if root.get("version").startswith("2"):
        return [Part(root, Languages(root.get("srcLang"), root.get("trgLang")))]
    return [
        Part(file, Languages(file.get("source-language"), file.get("target-language")))
        for file in root.children("file")
    ]


def segments(parent: Element, translatable: bool = True) -> Iterator[Segment]:
    """Those that may be translated. An element's `translate` holds for all within it."""
    for element in parent.children("file", "body", "group", "trans-unit", "unit", "segment"):
        allowed = element.get("translate", "yes" if translatable else "no") != "no"
        if not (source := element.child("source")):
            yield from segments(element, allowed)
        elif allowed:
            yield Segment(element, parent, source, element.child("target"))


def passage(element: Element) -> Passage:
    """Of a source, a target or a marked segment of one."""
    pieces = list(element.pieces(_code))
    shielded = protecting_marks(element)
    inside = 0
    for place, piece in enumerate(pieces):
        if isinstance(piece, str):
            if inside:
                pieces[place] = Code(escaped(piece), ordered=True)
        elif piece.key.startswith("m:") and piece.key[2:] in shielded:
            inside += 1 if piece.role == "open" else -1
    return Passage(pieces)


def protecting_marks(element: Element) -> set[str]:
    """The id of each `<sm/>` of 2.0 that starts text which must not be translated."""
    return {mark.get("id") for mark in element.descendants("sm") if mark.get("translate") == "no"}


def _code(element: Element) -> Code | None:
    name, ordered = element.name, element.get("canReorder") in ("no", "firstNo")
    if name in (*_OPENING, *_CLOSING):
        key = element.get("startRef") or element.get("rid") or element.get("id")
        kind = "m" if name in ("sm", "em") else "c"
        end = Code(element.raw, "open", f"{kind}:{key}", ordered=ordered)
        return end if name in _OPENING else end._replace(role="close")
    is_protected = element.get("mtype") == "protected" or element.get("translate") == "no"
    if name in ("g", "pc", "mrk") and element.content and not is_protected:
        return None
    content = element.text or element.get("equiv-text") or element.get("equiv")
    return Code(element.raw, content=content, ordered=ordered or name == "it")


def read_xliff(path: Path, languages: Languages) -> Iterator[Approved]:
    with open_bytes(path) as stream:
        found = parts(parse_xml(stream.read(), path, "xliff")[0])
    if not found:
        raise PreorderError(f"{path} holds no <file>")
    either_way = (languages, Languages(*languages[::-1]))
    fitting = [part for part in found if any(fits(part.languages, way) for way in either_way)]
    for part in fitting or found:
        step = pair_step(path, part.languages, languages)
        yield from (
            each.oriented(step)
            for each in _finished(part.element, part.languages.target or languages.target)
        )


def marked_segments(element: Element | None) -> dict[str, Element]:
    """By id, the sentences that 1.2 marks within a `<seg-source>` or a target."""
    found: dict[str, Element] = {}
    for child in element.children() if element else ():
        is_segment = child.name == "mrk" and child.get("mtype") == "seg"
        found |= {child.get("mid"): child} if is_segment else marked_segments(child)
    return found


def plural_counts(found: list[Segment], language: str) -> dict[Element, int]:
    """A converted gettext plural is a group with a unit for each form."""
    counts: dict[Element, int] = {}
    for group in dict.fromkeys(segment.parent for segment in found):
        if group.get("restype") == "x-gettext-plurals":
            units, forms = group.children("trans-unit"), gettext_forms(gettext_rule(language))
            if len(units) == len(forms):
                counts |= zip(units, [(*form.numbers, 0)[0] for form in forms], strict=True)
    return counts


def _finished(part: Element, language: str) -> Iterator[Approved]:
    found = list(segments(part))
    counts = plural_counts(found, language)
    for segment in found:
        unit, state = segment.element, segment.state
        is_draft = state.startswith(("new", "needs-", "initial")) or (
            unit.get("approved") == "no" and not state
        )
        is_ours = state == "translated" and unit.get("subState") == REVIEW_SUBSTATE
        if segment.target and not (is_draft or is_ours):
            sources, targets = map(marked_segments, (unit.child("seg-source"), segment.target))
            pairs = [(sources[key], targets[key]) for key in sources if key in targets]
            for source, target in pairs or [(segment.source, segment.target)]:
                if target.text.strip():
                    texts = passage(source).text, passage(target).text
                    yield Approved(*texts, segment.context, counts.get(unit))
