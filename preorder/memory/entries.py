"""The entries of a memory, and the keys that they are found by."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from preorder.corpus.formats.approved import Approved
from preorder.corpus.formats.paragraphs import lines_of
from preorder.memory.wording import Wording

MOST_FOR_A_KEY = 16  # entries; those that would win are kept


class Entry(NamedTuple):
    approved: Approved
    precedence: tuple[int, ...]  # the higher wins: a later corpus, a commoner pair, a later line


class Shelf(Protocol):
    def entries(self, key: int) -> Iterable[Entry]:
        """It may bring some of other keys."""


def keys_of(wording: Wording, context: str | None) -> list[int]:
    """Its own words first, and then its template. Each has one more key with any context."""
    texts = [wording.plain, *([f"\n{wording.template}"] if wording.template else [])]
    if context:
        texts = [each for text in texts for each in (f"{text}\n{context}", text)]
    return list(map(key_of, texts))


def key_of(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "big")


def with_parts(corpus: Iterable[Approved]) -> Iterator[Approved]:
    """Each whole text, and each of its training lines that reads otherwise, such as a paragraph."""
    for approved in corpus:
        if approved.source.strip() and approved.target.strip():
            yield approved
            if approved.count is not None or "\n" in approved.source:
                whole = approved.source.split()
                lines = lines_of([approved])
                yield from (Approved(*pair) for pair in lines if pair[0].split() != whole)
