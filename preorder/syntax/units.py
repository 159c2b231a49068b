"""A treebank's words where they are not our tokens, and the way from its trees back to ours.

Korean treebanks join what our tokenizer cuts, French ones read `du` as `de le`, and a Vietnamese
word may hold spaces. So a parser can have a cutter, which cuts the line as it was typed.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from preorder.syntax.words import Word, regroup, split

_MAX_WORDS_PER_TOKEN = 4
# A token that our tokenizer kept whole in spite of these is a placeholder, which no treebank has.
_PLACEHOLDER = regex.compile(r"[%{}<>$@&/\\]")
_SPACED_WORD = regex.compile(r"[\w\p{M}]+(?:(?<=\d)[.,]\d[\w\p{M}]*)*|\S")


class Unit(NamedTuple):
    """A stretch of a line, which lasts until the next one starts."""

    start: int
    forms: list[str]  # the words that it stands for


Cutter = Callable[[list[str]], list[list[Unit]]]


class Line(NamedTuple):
    text: str
    tokens: Sequence[str]
    starts: list[int]

    @staticmethod
    def of(tokens: Sequence[str], glued: Sequence[bool]) -> Line:
        spaced = [tokens[0]]
        spaced += (
            t if touches else f" {t}" for t, touches in zip(tokens[1:], glued[1:], strict=True)
        )
        stops = accumulate(map(len, spaced))
        starts = [stop - len(token) for stop, token in zip(stops, tokens, strict=True)]
        return Line("".join(spaced), tokens, starts)

    def to_parse(self, cut: Sequence[Unit]) -> list[Unit]:
        """A cutter's units, unless it shattered the line: parsing takes their number squared."""
        units = self._with_whole_placeholders(cut)
        if sum(len(unit.forms) for unit in units) <= _MAX_WORDS_PER_TOKEN * len(self.tokens):
            return units
        return [Unit(start, [token]) for start, token in zip(self.starts, self.tokens, strict=True)]

    def _with_whole_placeholders(self, units: Sequence[Unit]) -> list[Unit]:
        """Make each placeholder one unit. The result starts at 0, even if `units` is empty."""
        forms = {unit.start: unit.forms for unit in units}
        cuts = {0, *forms}
        for start, token in zip(self.starts, self.tokens, strict=True):
            if len(token) > 1 and _PLACEHOLDER.search(token):
                cuts -= set(range(start, start + len(token) + 1))
                cuts |= {start, start + len(token)}
        starts = sorted({cut + self.text.startswith(" ", cut) for cut in cuts} - {len(self.text)})
        as_cut = set(pairwise([*forms, len(self.text)]))
        return [
            Unit(
                start, forms[start] if (start, stop) in as_cut else [self.text[start:stop].strip()]
            )
            for start, stop in pairwise([*starts, len(self.text)])
        ]

    def tree(self, units: Sequence[Unit], words: Sequence[Word]) -> list[Word]:
        """Turn a tree over the units' forms into one over the tokens."""
        bounds = pairwise(accumulate((len(unit.forms) for unit in units), initial=0))
        whole = regroup(words, [("", range(*bound)) for bound in bounds])
        unit_starts = [unit.start for unit in units]
        pieces = sorted({*unit_starts, *self.starts})

        def spans(starts: Sequence[int]) -> list[range]:
            firsts = (bisect_right(pieces, start) - 1 for start in starts)
            return [range(*bound) for bound in pairwise([*firsts, len(pieces)])]

        cut = split(whole, [[""] * len(span) for span in spans(unit_starts)])
        return regroup(cut, list(zip(self.tokens, spans(self.starts), strict=True)))


def cut_at_spaces(lines: list[str]) -> list[list[Unit]]:
    """Whole space-separated words, but with punctuation apart."""
    return [[Unit(m.start(), [m[0]]) for m in _SPACED_WORD.finditer(line)] for line in lines]
