"""Picking a pair of languages from the entries of a multilingual file."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.corpus.languages import Languages, match_pair

_match_pair = lru_cache(256)(match_pair)  # most entries of a file have the same codes


def in_both[Content](
    entries: Iterable[dict[str, Content]], languages: Languages, path: Path
) -> Iterator[tuple[Content, Content]]:
    """From entries by language code, yield those that have both languages."""
    seen: set[str] = set()
    found = False
    for entry in entries:
        seen.update(entry)
        source, target = _match_pair(languages, tuple(entry), path)
        if source and target:
            found = True
            yield entry[source], entry[target]
    if not found:
        raise PreorderError(
            f"{path} has no unit in both {languages.source} and {languages.target}; its languages "
            f"are: {', '.join(sorted(seen)) or 'none'}"
        )
