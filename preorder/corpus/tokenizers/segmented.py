"""What the tokenizers share that find words inside a run."""

from collections.abc import Callable, Sequence
from itertools import groupby
from threading import Lock

import regex

from preorder.corpus.tokenizers import moses
from preorder.corpus.tokenizers.base import Cutter

_LATIN = regex.compile(r"[!-~À-ɏḀ-ỿ]+")


def with_segmenter(segment: Callable[[str], list[str]], split_hyphens: bool) -> Cutter:
    """Latin words and numbers are cut as in English, so that they match across a pair."""
    cut_latin = moses.create("en", split_hyphens)
    lock = Lock()  # a MeCab tagger has one lattice

    def cut(run: str, following: str) -> Sequence[str]:
        if run.isascii():
            return cut_latin(run, following)
        with lock:
            pieces = segment(run)
        if _LATIN.search(run):
            groups = groupby(pieces, lambda piece: bool(_LATIN.fullmatch(piece)))
            pieces = []
            for latin, group in groups:
                pieces += cut_latin("".join(group), "") if latin else group
        return moses.keep_marks(pieces)

    return cut
