"""What the tokenizers share that find words inside a run."""

from collections.abc import Callable, Sequence
from itertools import accumulate, groupby, pairwise
from threading import Lock

import regex

from preorder.corpus.tokenizers import moses
from preorder.corpus.tokenizers.base import Cutter
from preorder.messages.numbers import NUMBER

_WIDE_DIGIT = regex.compile(r"[^\D0-9]|\d[，．]\d")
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
        return moses.keep_marks(_whole_numbers(run, pieces) if _WIDE_DIGIT.search(run) else pieces)

    return cut


def _whole_numbers(run: str, pieces: list[str]) -> list[str]:
    """Undo the cuts inside numbers, which segmenters make between full-width digits."""
    inside = {
        at for number in NUMBER.finditer(run) for at in range(number.start() + 1, number.end())
    }
    cuts = [cut for cut in accumulate(map(len, pieces), initial=0) if cut not in inside]
    return [run[start:stop] for start, stop in pairwise(cuts)]
