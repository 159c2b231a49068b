"""Translation memories in TMX. Inline codes give the markup that they stand for."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from preorder.core.errors import LineError, PreorderError
from preorder.core.files import open_bytes
from preorder.corpus.languages import Languages, best_match

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_tmx(path: Path, languages: Languages) -> Iterator[tuple[str, str]]:
    """Yield the units that have both languages."""
    seen: set[str] = set()
    found = False
    for segments in _units(path):
        seen.update(segments)
        source, target = (best_match(language, segments, path) for language in languages)
        if source and target and source != target:
            found = True
            yield segments[source], segments[target]
    if not found:
        raise PreorderError(
            f"{path} has no unit in both {languages.source} and {languages.target}; its languages "
            f"are: {', '.join(sorted(seen)) or 'none'}"
        )


def _units(path: Path) -> Iterator[dict[str, str]]:
    with open_bytes(path) as stream:
        try:
            for _, unit in etree.iterparse(stream, tag="{*}tu", remove_comments=True):
                yield {
                    variant.get(_XML_LANG) or variant.get("lang", ""): _text(segment)
                    for variant in unit.iterfind("{*}tuv")
                    for segment in variant.iterfind("{*}seg")
                }
                unit.clear()
                while unit.getprevious() is not None:
                    del unit.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise LineError(path, error.lineno or 1, f"not valid XML: {error.msg}") from error


def _text(segment: etree._Element) -> str:
    return " ".join("".join(segment.itertext()).split())
