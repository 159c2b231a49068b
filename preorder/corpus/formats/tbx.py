"""Term bases in TBX, of 2008 (`termEntry`) or 2019 (`conceptEntry`)."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from preorder.corpus.formats.bilingual import in_both
from preorder.corpus.formats.xml_elements import language_of, read_elements
from preorder.corpus.languages import Languages

_STATUS_NOTES = ("administrativeStatus", "normativeAuthorization", "usageStatus")
_REJECTED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")


def read_tbx(path: Path, languages: Languages) -> Iterator[tuple[str, str]]:
    """Each source term of a concept, with its preferred translation, or else its first allowed."""
    concepts = map(_terms_by_language, read_elements(path, "termEntry", "conceptEntry"))
    for sources, targets in in_both(concepts, languages, path):
        allowed = [term for term in targets if not _status(term).startswith(_REJECTED)]
        if allowed:
            best = max(allowed, key=lambda term: _status(term).startswith("preferred"))
            yield from ((_text(term), _text(best)) for term in sources)


def _terms_by_language(concept: etree._Element) -> dict[str, list[etree._Element]]:
    terms: dict[str, list[etree._Element]] = {}
    for section in concept.iter("{*}langSet", "{*}langSec"):
        terms.setdefault(language_of(section), []).extend(filter(_text, section.iter("{*}term")))
    return terms


def _text(term: etree._Element) -> str:
    return " ".join("".join(term.itertext()).split())


def _status(term: etree._Element) -> str:
    """A note's type is an attribute, or in the DCT style the element's own name."""
    for note in term.getparent().iter():
        if note.get("type", etree.QName(note).localname) in _STATUS_NOTES:
            return "".join((note.text or "").lower().split())
    return ""
