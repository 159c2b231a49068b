"""Reading a large XML file one element at a time."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from preorder.core.errors import LineError
from preorder.core.files import open_bytes


def read_elements(path: Path, *names: str) -> Iterator[etree._Element]:
    """Yield those with any of the names, in any namespace. Each is emptied after its turn."""
    tags = [f"{{*}}{name}" for name in names]
    with open_bytes(path) as stream:
        try:
            for _, element in etree.iterparse(
                stream, tag=tags, remove_comments=True, remove_pis=True, resolve_entities="internal"
            ):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise LineError(path, error.lineno or 1, f"not valid XML: {error.msg}") from error


def language_of(element: etree._Element) -> str:
    return element.get("{http://www.w3.org/XML/1998/namespace}lang") or element.get("lang", "")
