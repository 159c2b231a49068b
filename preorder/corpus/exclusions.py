"""Keeping dev and test sentences out of training. Light enough for the Snakefile."""

import hashlib
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import regex

from preorder.core.files import read_lines
from preorder.messages.characters import normalized

_IGNORED = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


def sentence_key(text: str) -> str:
    """Equal for sentences that differ in case, spacing and punctuation; empty if that is all."""
    letters = _IGNORED.sub("", normalized(text, "NFKC").casefold())
    return letters and hashlib.blake2b(letters.encode(), digest_size=8).hexdigest()


def keys_of(lines: Iterable[str]) -> set[str]:
    return set(map(sentence_key, lines)) - {""}


def read_exclusions(path: Path | None, sets: Iterable[Path]) -> set[str]:
    """The keys listed in a file, and those of folders from `read-set`."""
    files = (file for folder in sets for file in folder.glob("*.txt"))
    return set(read_lines(path) if path else ()) | keys_of(
        chain.from_iterable(map(read_lines, files))
    )
