"""Arabic: the default rules, then the proclitics that spelling alone shows.

Those are "and" before three letters or more, and "so", "with" and "like" before the article. A word
that only looks so is cut alike everywhere, and joined again on output.
"""

from collections.abc import Sequence
from functools import lru_cache

import regex

from preorder.corpus.tokenizers import moses
from preorder.corpus.tokenizers.base import Cutter

_LETTER = r"(?:\p{L}\p{M}*)"
_PROCLITICS = regex.compile(
    rf"(و\p{{M}}*+(?={_LETTER}{{3}}))?([فبك]\p{{M}}*+(?=ا\p{{M}}*ل\p{{M}}*{_LETTER}{{2}}))?(.+)"
)


def create(language: str, split_hyphens: bool) -> Cutter:
    cut_words = moses.create(language, split_hyphens)

    @lru_cache(1 << 19)
    def cut(run: str) -> Sequence[str]:
        words = cut_words(run, "")
        return [piece for word in words for piece in _PROCLITICS.findall(word)[0] if piece]

    return lambda run, following: cut(run)
