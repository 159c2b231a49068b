"""The default: Moses's rules, through sacremoses, remembered for each distinct run."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import regex
from sacremoses import MosesTokenizer

from preorder.corpus.languages import base_language
from preorder.corpus.tokenizers.base import Cutter

# Moses cuts at the marks and letters that its tables lack. It is shown a copy of the run with
# a plain letter in their place, and the run is cut where the copy was.
_WORD_CHARACTER = regex.compile(r"[\p{M}\p{Lo}\p{Lm}\u200c\u200d_]")
_CURLY_APOSTROPHE = regex.compile(r"(?<=\p{L})’(?=\p{L})")
_PLAIN = regex.compile(r"([(\"]*)([\p{L}\p{M}]+|[0-9]+)([,;:?!)\"]*)")
_LAST_WORD = regex.compile(r"([A-Za-z]+|[0-9]+)\.")
_NOT = ("n't", "N'T")
_MARK = regex.compile(r"\p{M}")


def create(language: str, split_hyphens: bool) -> Cutter:
    moses = MosesTokenizer(base_language(language))
    abbreviations = frozenset(moses.NONBREAKING_PREFIXES)

    @lru_cache(1 << 19)
    def cut_before(run: str, following: str) -> Sequence[str]:
        if plain := _PLAIN.fullmatch(run):
            return (*plain[1], plain[2], *plain[3])
        last = _LAST_WORD.fullmatch(run)
        if last and following == "X" and last[1] not in abbreviations:
            return last[1], "."
        copy = _WORD_CHARACTER.sub("ä", _CURLY_APOSTROPHE.sub("'", run))
        pieces = moses.tokenize(f"X {copy} {following}", split_hyphens, escape=False)[1:-1]
        pieces = ["-" if piece == "@-@" else piece for piece in pieces]
        if "".join(pieces) != copy:  # the run holds one of Moses's own markers, such as DOTMULTI
            return (run,)
        cuts = [0, *accumulate(map(len, pieces))]
        if moses.lang == "en":  # "do n't", as treebanks have it
            cuts = [cut - (cut > 1 and copy[cut - 1 : cut + 2] in _NOT) for cut in cuts]
        return tuple(
            keep_marks([run[start:stop] for start, stop in pairwise(cuts) if start < stop])
        )

    def cut(run: str, following: str) -> Sequence[str]:
        if run.isalpha():
            return (run,)
        # The next word matters only to a final stop, which may end an abbreviation.
        if run[-1] == "." and (following.islower() or following.isdigit()):
            return cut_before(run, "x" if following.islower() else "0")
        return cut_before(run, "X")

    return cut


def keep_marks(pieces: list[str]) -> list[str]:
    """Undo any cut before a combining mark."""
    if not _MARK.search("".join(pieces)):
        return pieces
    kept = pieces[:1]
    for piece in pieces[1:]:
        if _MARK.match(piece):
            kept[-1] += piece
        else:
            kept.append(piece)
    return kept
