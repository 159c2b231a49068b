"""XLIFF 1.2 and 2.0: missing and empty targets are filled, in a state that asks for review."""

from collections.abc import Iterator
from functools import partial

from preorder.corpus.formats import xliff
from preorder.corpus.formats.declared import fits
from preorder.corpus.formats.inline import Passage
from preorder.corpus.formats.xliff import Part, Segment
from preorder.corpus.formats.xml_tree import Element, escaped, parse_xml
from preorder.corpus.languages import Languages
from preorder.documents.units import Document, Edit, Unit, refused, require_languages, space_before
from preorder.messages.message import Message, Rating

_UNSTARTED = ("new", "needs-translation", "initial")
_CLOSED = ("final", "signed-off", "reviewed")
_MARK_1 = {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"}
_MARK_2 = {"state": "translated", "subState": xliff.REVIEW_SUBSTATE}


def read(content: bytes, name: str, languages: Languages) -> Document:
    root, encoding = parse_xml(content, name, "xliff")
    parts = xliff.parts(root)
    units: list[Unit] = []
    heading = []
    for part in [part for part in parts if fits(part.languages, languages)] or parts:
        require_languages(name, part.languages, languages)
        units += _units(part, part.languages.target or languages.target)
        if not part.languages.target and part.element.content:
            attribute = "trgLang" if part.element is root else "target-language"
            tag = part.element.opening({attribute: languages.target.replace("_", "-")})
            heading.append(Edit(part.element.start, part.element.inner_start, tag))
    return Document(root.document, encoding, units, "xmlcharrefreplace", heading)


def _units(part: Part, language: str) -> Iterator[Unit]:
    segments = list(xliff.segments(part.element))
    parents = dict.fromkeys(segment.parent for segment in segments)
    counts = xliff.plural_counts(segments, language)
    shielded = {parent for parent in parents if _protects_across_segments(parent)}
    for segment in segments:
        unit = segment.element
        if segment.state in _CLOSED or unit.get("approved") == "yes":
            continue
        whole = unit.child("seg-source") or segment.source
        sources = xliff.marked_segments(whole) or {"": whole}
        targets = xliff.marked_segments(segment.target)
        kept = {
            key: each for key, each in targets.items() if _is_done(segment, each, sources.get(key))
        }
        if segment.target and not targets and _is_done(segment, segment.target, segment.source):
            continue
        passages = {key: xliff.passage(sources[key]) for key in sources if key not in kept}
        if not passages or not whole.inner.strip() or (targets and set(targets) != set(sources)):
            continue
        if segment.parent in shielded:
            yield refused(unit.start, "text that must stay runs from one segment into another")
        else:
            about = None, counts.get(unit), segment.context
            messages = [Message(each.text, *about) for each in passages.values()]
            yield Unit(unit.start, messages, partial(_fill, segment, whole, passages, kept))


def _is_done(segment: Segment, target: Element, source: Element | None) -> bool:
    """Some tools start a target as a copy of its source, and tell so by its state."""
    is_copy = segment.state in _UNSTARTED and source is not None and target.text == source.text
    return bool(target.inner.strip()) and not is_copy


def _protects_across_segments(unit: Element) -> bool:
    return unit.name == "unit" and any(
        xliff.protecting_marks(source) - {end.get("startRef") for end in source.descendants("em")}
        for source in unit.descendants("source")
    )


def _fill(
    segment: Segment,
    whole: Element,
    passages: dict[str, Passage],
    kept: dict[str, Element],
    translations: list[str],
    rating: Rating | None,
) -> list[Edit]:
    texts = {key: target.inner for key, target in kept.items()} | {
        key: passages[key].write(text, escaped)
        for key, text in zip(passages, translations, strict=True)
    }
    inner, unit, source = _inner(whole, texts), segment.element, segment.source
    is_second = unit.name == "segment"
    edits = [Edit(unit.start, unit.inner_start, unit.opening(_MARK_2))] if is_second else []
    mark = {} if is_second else _MARK_1
    if rating and rating.origin == "memory" and not is_second:
        mark = mark | {"state-qualifier": "leveraged-tm"}
    notes = [_note(segment, whole, rating)] if rating else []
    if target := segment.target:
        return [*edits, Edit(target.start, target.end, target.rewritten(inner, mark)), *notes]
    if space := source.get("xml:space"):
        mark = {"xml:space": space, **mark}
    tag = source.tag.removesuffix("source") + "target"
    attributes = "".join(f' {name}="{value}"' for name, value in mark.items())
    written = f"{space_before(unit.document, source.start)}<{tag}{attributes}>{inner}</{tag}>"
    return [*edits, Edit(whole.end, whole.end, written), *notes]


def _note(segment: Segment, whole: Element, rating: Rating) -> Edit:
    """In 1.2 it follows the target. In 2.0 it is among its unit's notes, which come first."""
    unit, document = segment.parent, whole.document
    prefix = segment.source.tag.removesuffix("source")
    if segment.element.name != "segment":
        end = (segment.target or whole).end
        note = f'<{prefix}note from="preorder">{rating}</{prefix}note>'
        return Edit(end, end, space_before(document, segment.source.start) + note)
    segments = unit.children("segment")
    which = f"segment {segments.index(segment.element) + 1}: " if segments[1:] else ""
    note = f'<{prefix}note category="preorder" appliesTo="target">{which}{rating}</{prefix}note>'
    if notes := unit.child("notes"):
        return Edit(notes.inner_end, notes.inner_end, note)
    start = unit.children("originalData", "segment", "ignorable")[0].start
    ends = f"<{prefix}notes>", f"</{prefix}notes>{space_before(document, start)}"
    return Edit(start, start, note, ends)


def _inner(whole: Element, texts: dict[str, str]) -> str:
    """A target's content. It has the marked segments of its source, and what lies between them."""
    if not (marks := xliff.marked_segments(whole)):
        return texts[""]
    parts, place = [], whole.inner_start
    for key, mark in marks.items():
        parts += [whole.document[place : mark.start], mark.rewritten(texts[key])]
        place = mark.end
    return "".join(parts) + whole.document[place : whole.inner_end]
