"""Glossary files. Their readers are imported by name, since translating needs none of them."""

from pathlib import Path

from preorder.core.errors import LineError, PreorderError
from preorder.corpus.formats.opening import format_suffix
from preorder.corpus.formats.registry import TSV, Format, file_format
from preorder.corpus.languages import Languages

_TBX = Format("preorder.corpus.formats.tbx", "read_tbx", (".tbx",), True)
_OPTION = "encoding with --glossary-encoding (in Python, `glossary_encoding`)"


def read_terms(path: Path, languages: Languages, encoding: str = "utf-8") -> list[tuple[str, str]]:
    """Terms and their translations. A file whose name shows no format is tab-separated."""
    try:
        " ".encode(encoding)
    except LookupError:
        raise PreorderError(
            f"{encoding!r} is not an encoding: use a name such as utf-8, cp1252 or utf-16"
        ) from None
    its_format = _TBX if format_suffix(path) in _TBX.suffixes else file_format(path) or TSV
    try:
        pairs = list(its_format.read(path, languages, encoding))
    except LineError as error:
        where, line, problem = error.args
        raise LineError(where, line, problem.replace("`encoding` setting", _OPTION)) from error
    stripped = ((term.strip(), translation.strip()) for term, translation in pairs)
    return [pair for pair in stripped if any(pair)]
