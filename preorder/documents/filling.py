"""Translating a file in the format that its name shows."""

from collections.abc import Callable
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.corpus.formats.opening import format_suffix
from preorder.corpus.languages import Languages
from preorder.documents import android, html, json_strings, po, properties, qt, xliff
from preorder.documents.units import Document, Filled, Translate, fill, translate_units

Reader = Callable[[bytes, str, Languages], Document]

# Where there are two readers, the second reads what the first has led to.
_READERS: dict[str, tuple[Reader, ...]] = {
    **dict.fromkeys((".po", ".pot"), (po.read,)),
    **dict.fromkeys((".xlf", ".xliff"), (xliff.read,)),
    ".ts": (qt.read,),
    ".xml": (android.read,),
    **dict.fromkeys((".json", ".arb"), (json_strings.read,)),
    ".properties": (properties.read,),
    **dict.fromkeys((".html", ".htm", ".xhtml"), (html.read_attributes, html.read_text)),
}
SUFFIXES = tuple(_READERS)


def translate_file(name: str, content: bytes, translate: Translate, languages: Languages) -> Filled:
    """`languages` are the model's, and `translate` is its `translate_messages`."""
    if not (readers := _READERS.get(format_suffix(Path(name)))):
        raise PreorderError(
            f"{name} is not a file that can be translated: its name must end in one of "
            f"{', '.join(SUFFIXES)}"
        )
    if not content.strip():
        raise PreorderError(f"{name} is empty")
    done = Filled(content, 0, [])
    for read in readers:
        document = read(done.content, name, languages)
        new = fill(document, done.content, translate_units([document], translate))
        done = Filled(new.content, done.translated + new.translated, done.left + new.left)
    return done
