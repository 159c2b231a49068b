"""Keeping dev and test sentences out of training. Light enough for the Snakefile."""

import hashlib
import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import regex

from preorder.core.errors import PreorderError
from preorder.core.files import read_lines
from preorder.corpus.languages import Languages
from preorder.corpus.reading import read_pairs
from preorder.corpus.settings import Corpus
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


def hold_out(
    train: Sequence[Corpus], languages: Languages, count: int, skip: int = 0
) -> list[tuple[str, str]]:
    """The `count` pairs after the first `skip` in hash order. No sentence comes twice."""
    distinct = _distinct_pairs(train, languages)
    needed = 2 * (skip + count)
    first = heapq.nsmallest(needed, distinct)
    if len(first) < needed:
        raise PreorderError(
            f"cannot hold out {skip + count:,} of only {len(first):,} distinct training pairs: "
            "lower `holdout`, so that at least half are left"
        )
    return [pair for _, pair in first[skip : skip + count]]


def _distinct_pairs(
    train: Sequence[Corpus], languages: Languages
) -> Iterator[tuple[str, tuple[str, str]]]:
    seen = {""}
    for corpus in train:
        for pair in read_pairs(corpus, languages):
            keys = [sentence_key(line) for line in pair]
            if seen.isdisjoint(keys):
                seen.update(keys)
                yield keys[0], pair
