"""Translation memories in TMX.

An inline code holds the markup of the format that the text came from, such as HTML or RTF. One
that the tokenizer would copy stays as it is. Any other becomes `<g1>` and `</g1>`, or `<x1/>`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from preorder.corpus.formats.bilingual import in_both
from preorder.corpus.formats.xml_elements import language_of, read_elements
from preorder.corpus.languages import Languages
from preorder.messages.atoms import as_atom

_CODES = ("bpt", "ept", "it", "ph", "ut")
_BREAK_TYPES = ("lb", "pb", "cb", "x-lb", "x-br", "x-tab")  # of a line, a page, a column
_NATIVE_BREAK = re.compile(r"\s+|\s*\{?\\(?:n|r|t|r\\n|line|par|tab)\s*\}?\s*")

_Numbers = dict[tuple[str, int], int]


def read_tmx(path: Path, languages: Languages) -> Iterator[tuple[str, str]]:
    """Yield the units that have both languages."""
    units = (
        {
            language_of(variant): segment
            for variant in unit.iterfind("{*}tuv")
            for segment in variant.iterfind("{*}seg")
        }
        for unit in read_elements(path, "tu")
    )
    for source, target in in_both(units, languages, path):
        numbers: _Numbers = {}
        yield _text(source, numbers), _text(target, numbers)


def _text(segment: etree._Element, numbers: _Numbers) -> str:
    """Both sides share `numbers`, so that a code has the same tag on each."""
    parts = list(_parts(segment))
    codes = [part for part in parts if not isinstance(part, str)]
    tags = _tags(codes, numbers) if codes else {}
    return " ".join(
        "".join(part if isinstance(part, str) else tags[part] for part in parts).split()
    )


def _parts(element: etree._Element) -> Iterator[str | etree._Element]:
    """Text and codes. `<hi>` only marks a stretch of the text."""
    yield element.text or ""
    for child in element:
        yield from [child] if _name(child) in _CODES else _parts(child)
        yield child.tail or ""


def _tags(codes: list[etree._Element], numbers: _Numbers) -> dict[etree._Element, str]:
    ends = _ends(codes)
    tags: dict[etree._Element, str] = {}
    occurrences: Counter[str] = Counter()

    def number(code: etree._Element) -> int:
        identity = code.get("x") or f"{_name(code)} {code.text}"  # `x` links the two sides' codes
        occurrences[identity] += 1
        return numbers.setdefault((identity, occurrences[identity]), len(numbers) + 1)

    for code in codes:
        if code in tags:
            continue
        if (end := ends.get(code)) is not None:
            if _atom(code) and _atom(end):
                tags[code], tags[end] = _atom(code), _atom(end)
            else:
                name = f"g{number(code)}"
                tags[code], tags[end] = f"<{name}>", f"</{name}>"
        elif code.get("type") in _BREAK_TYPES or _NATIVE_BREAK.fullmatch(code.text or ""):
            tags[code] = _atom(code) or (f"<x{number(code)}/>" if len(code) else " ")
        else:
            tags[code] = _atom(code) or f"<x{number(code)}/>"
    return tags


def _ends(codes: list[etree._Element]) -> dict[etree._Element, etree._Element]:
    """The `<ept>` of each `<bpt>` that has one."""
    unclosed: dict[str | None, list[etree._Element]] = {}
    ends = {}
    for code in codes:
        starts = unclosed.setdefault(code.get("i"), [])
        if _name(code) == "bpt":
            starts.append(code)
        elif _name(code) == "ept" and starts:
            ends[starts.pop()] = code
    return ends


def _atom(code: etree._Element) -> str:
    """The native code, if it is a placeholder and has no `<sub>`, such as a footnote's text."""
    native = (code.text or "").strip()
    return native if not len(code) and as_atom(native) else ""


def _name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2]
