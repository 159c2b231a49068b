"""Detokenizing, learned from where the training text has spaces.

The log odds that two words touch are those for their kinds (script, digit, or the punctuation mark
itself), corrected for the left word and for the right one. Pairs that this gets wrong are listed.
Where words cannot tell, as for Korean morphemes and for hyphens against dashes, the target text
carries a joiner, and so the decoder chooses.
"""

import json
import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import regex

from preorder.corpus.placeholders import CLOSING_TAG, MASKS, OPENING_TAG

JOINER = "￭"
_QUOTES = ('"', "'", "`")
_OPENING, _CLOSING = "opening ", "closing "
_SCRIPT = regex.compile(
    r"(?<unspaced>[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Line_Break=SA}\p{Tibetan}])"
    r"|(?<hangul>\p{Hangul})|(?<digit>\d)|(?<latin>[\p{Latin}_])|(?<letter>[\p{L}\p{M}])"
)
_TOUCHES_RIGHT = regex.compile(rf"[\p{{Ps}}\p{{Pi}}¿¡/$£#]|{_OPENING}.|{OPENING_TAG}|{JOINER}-")
_TOUCHES_LEFT = regex.compile(
    rf"[\p{{Pe}}\p{{Pf}}\p{{Term}}…%/']|{_CLOSING}.|{CLOSING_TAG}|{JOINER}.*"
)
_TOUCHES_BOTH = regex.compile(r"unspaced|[\u3000-\u303f・\uff01-\uff65]")
_PRIOR_WEIGHT = 1.0  # in boundaries seen
_SUREST = 0.98  # so that a word's evidence can outweigh that of its kind
_SMALLEST_CORRECTION = 0.5

Tally = dict[tuple[str, str], list[int]]  # how often two things were apart, and touched


def mark_joins(words: Sequence[str], glued: Sequence[bool]) -> list[str]:
    """Put the joiner on hyphens and Hangul that touch the word before."""
    marked = list(words)
    for place, word in enumerate(words):
        if glued[place] and (word == "-" or "가" <= word[0] <= "힣"):
            before = words[place - 1][-1]
            if before.isalnum() or unicodedata.category(before) in ("Pe", "Pf", "Mn", "Mc"):
                marked[place] = JOINER + word
    return marked


def without_joiner(word: str) -> str:
    return word.removeprefix(JOINER) or word


class Spacing:
    def __init__(self, tables: dict[str, dict[str, float]]) -> None:
        """Each table's keys are two words or kinds with a tab between."""
        self.tables = tables
        self._touch = lru_cache(1 << 18)(self._decide)

    def glued(self, words: Sequence[str]) -> list[bool]:
        """Whether each word touches the one before. The first counts as touching."""
        words = _direct_quotes(words)
        return [True, *map(self._touch, words, words[1:])]

    @staticmethod
    def learn(sentences: Iterable[tuple[Sequence[str], Sequence[bool]]]) -> "Spacing":
        boundaries: Counter[tuple[str, str, bool]] = Counter()
        for words, glued in sentences:
            words = _direct_quotes(words)
            boundaries.update(zip(words, words[1:], glued[1:], strict=False))
        tallies: list[Tally] = [defaultdict(lambda: [0, 0]) for _ in range(3)]
        kinds, lefts, rights = tallies
        for (left, right, touch), count in boundaries.items():
            left_kind, right_kind = _kind(left, -1), _kind(right, 0)
            kinds[left_kind, right_kind][touch] += count
            lefts[left, right_kind][touch] += count
            rights[left_kind, right][touch] += count
        chances = {pair: _chance(tally, _prior(*pair)) for pair, tally in kinds.items()}

        def corrections(tallies: Tally, word_is_left: bool) -> dict[str, float]:
            table = {}
            for (left, right), tally in tallies.items():
                pair = (_kind(left, -1), right) if word_is_left else (left, _kind(right, 0))
                change = _log_odds(_chance(tally, chances[pair])) - _log_odds(chances[pair])
                if abs(change) >= _SMALLEST_CORRECTION and pair != (left, right):
                    table[f"{left}\t{right}"] = round(change, 2)
            return table

        tables = {
            "kinds": {"\t".join(pair): round(_log_odds(p), 2) for pair, p in chances.items()},
            "left": corrections(lefts, True),
            "right": corrections(rights, False),
            "pairs": {},
        }
        general = Spacing(tables)
        exceptions = {
            f"{left}\t{right}": float(touch)
            for (left, right, touch), count in boundaries.items()
            if count > boundaries[left, right, not touch] and general._decide(left, right) != touch
        }
        return Spacing(tables | {"pairs": exceptions})

    def to_array(self) -> np.ndarray:
        return np.frombuffer(json.dumps(self.tables, ensure_ascii=False).encode(), np.uint8)

    @staticmethod
    def from_array(stored: np.ndarray) -> "Spacing":
        return Spacing(json.loads(stored.tobytes()))

    def _decide(self, left: str, right: str) -> bool:
        tables = self.tables
        if (listed := tables["pairs"].get(f"{left}\t{right}")) is not None:
            return bool(listed)
        left_kind, right_kind = _kind(left, -1), _kind(right, 0)
        odds = tables["kinds"].get(f"{left_kind}\t{right_kind}")
        if odds is None:
            return _prior(left_kind, right_kind) > 0.5
        odds += tables["left"].get(f"{left}\t{right_kind}", 0)
        return odds + tables["right"].get(f"{left_kind}\t{right}", 0) > 0


def _direct_quotes(words: Sequence[str]) -> Sequence[str]:
    """Tell opening from closing straight quotes by counting them. An odd last `'` is neither."""
    for quote in _QUOTES:
        if quote in words:
            words = list(words)
            places = [place for place, word in enumerate(words) if word == quote]
            if len(places) % 2 and (quote == "'" or places[-1] >= len(words) - 2):
                places.pop()
            for number, place in enumerate(places):
                words[place] = (_CLOSING if number % 2 else _OPENING) + quote
    return words


@lru_cache(1 << 18)
def _kind(word: str, edge: int) -> str:
    """What a word looks like at its first (0) or last (-1) character."""
    if word in MASKS or " " in word or word == f"{JOINER}-":
        return word
    if edge == 0 and word[:3] in ("n't", "n’t"):
        return "'"
    script = _SCRIPT.match(word[edge])
    return str(script.lastgroup) if script else word[edge]


def _prior(left_kind: str, right_kind: str) -> float:
    """The chance of touching by common typography, for what the training text doesn't show."""
    touch = (
        _TOUCHES_RIGHT.fullmatch(left_kind)
        or _TOUCHES_LEFT.fullmatch(right_kind)
        or any(map(_TOUCHES_BOTH.fullmatch, (left_kind, right_kind)))
    )
    return 0.9 if touch else 0.1


def _chance(tally: list[int], prior: float) -> float:
    return (tally[True] + _PRIOR_WEIGHT * prior) / (sum(tally) + _PRIOR_WEIGHT)


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(chance / (1 - chance))
