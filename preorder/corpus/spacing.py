"""Detokenizing, learned from where the training text has spaces.

A logistic regression says whether two words touch, from the words and their kinds (script, digit,
or the punctuation mark itself), starting from common typography. Where words cannot tell, as for
Korean morphemes and for hyphens against dashes, the target text carries a joiner, and so the
decoder chooses.
"""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import regex

from preorder.core.text import Text
from preorder.corpus.placeholders import CLOSING_TAG, MASKS, OPENING_TAG

JOINER = "￭"
_JOINING_SYMBOLS = frozenset("-–&*=")
_QUOTES = ('"', "'", "`")
_OPENING, _CLOSING = "opening ", "closing "
_SCRIPT = regex.compile(
    r"(?<unspaced>[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Line_Break=SA}\p{Tibetan}])"
    r"|(?<hangul>\p{Hangul})|(?<digit>\d)|(?<latin>[\p{Latin}_])|(?<letter>[\p{L}\p{M}])"
)
_TOUCHES_RIGHT = regex.compile(rf"[\p{{Ps}}\p{{Pi}}¿¡/$£#]|{_OPENING}.|{OPENING_TAG}|{JOINER}.")
_TOUCHES_LEFT = regex.compile(
    rf"[\p{{Pe}}\p{{Pf}}\p{{Term}}…%/']|{_CLOSING}.|{CLOSING_TAG}|{JOINER}.*"
)
_TOUCHES_BOTH = regex.compile(r"unspaced|[\u3000-\u303f・\uff01-\uff65]")
_PRIOR_LOG_ODDS = 2.0
_RIDGE = 0.3
_FITTING_ROUNDS = 20
_SMALLEST_WEIGHT = 0.2  # smaller ones are most of the weights, and decide next to nothing


def mark_joins(words: Sequence[str], glued: Sequence[bool]) -> list[str]:
    """Put the joiner on joining symbols and Hangul that touch the word before."""
    marked = list(words)
    for place, word in enumerate(words):
        if glued[place] and (word in _JOINING_SYMBOLS or "가" <= word[0] <= "힣"):
            before = words[place - 1][-1]
            if before.isalnum() or unicodedata.category(before) in ("Pe", "Pf", "Mn", "Mc"):
                marked[place] = JOINER + word
    return marked


def without_joiner(word: str) -> str:
    return word.removeprefix(JOINER) or word


class Spacing:
    def __init__(self, weights: dict[str, float]) -> None:
        self._weights = weights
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
        if not boundaries:
            return Spacing({})
        features = Text.from_tokens(_features(left, right) for left, right, _ in boundaries)
        weights = _fit(
            features.sentences.values.reshape(len(boundaries), -1),
            np.array([_prior(_kind(left, -1), _kind(right, 0)) for left, right, _ in boundaries]),
            np.array([touch for _, _, touch in boundaries]),
            np.array(list(boundaries.values())),
        )
        named = zip(features.vocabulary.words, weights.round(2).tolist(), strict=True)
        return Spacing({name: weight for name, weight in named if abs(weight) >= _SMALLEST_WEIGHT})

    def to_array(self) -> np.ndarray:
        return np.frombuffer(json.dumps(self._weights, ensure_ascii=False).encode(), np.uint8)

    @staticmethod
    def from_array(stored: np.ndarray) -> "Spacing":
        return Spacing(json.loads(stored.tobytes()))

    def _decide(self, left: str, right: str) -> bool:
        evidence = sum([self._weights.get(feature, 0.0) for feature in _features(left, right)])
        return _prior(_kind(left, -1), _kind(right, 0)) + evidence > 0


def _features(left: str, right: str) -> tuple[str, ...]:
    before, after = _kind(left, -1), _kind(right, 0)
    return (
        f"kinds\t{before}\t{after}",
        f"left\t{left}\t{after}",
        f"right\t{before}\t{right}",
        f"words\t{left}\t{right}",
    )


def _fit(
    features: np.ndarray, priors: np.ndarray, touch: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """Bounded Newton steps, a column of feature ids at a time: a column's features never meet."""
    size = features.max() + 1
    weights, log_odds = np.zeros(size), priors.copy()
    columns = [(column, np.bincount(column, minlength=size) > 0) for column in features.T]
    for _ in range(_FITTING_ROUNDS):
        for column, used in columns:
            chance = 1 / (1 + np.exp(-log_odds))
            slope = np.bincount(column, counts * (touch - chance), size) - _RIDGE * weights * used
            curvature = np.bincount(column, counts * chance * (1 - chance), size) + _RIDGE
            step = np.clip(slope / curvature, -1, 1)
            weights += step
            log_odds += step[column]
    return weights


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
    if word in MASKS or " " in word or (word[0] == JOINER and word[-1] in _JOINING_SYMBOLS):
        return word
    if edge == 0 and word[:3] in ("n't", "n’t"):
        return "'"
    script = _SCRIPT.match(word[edge])
    return str(script.lastgroup) if script else word[edge]


@lru_cache(1 << 14)
def _prior(left_kind: str, right_kind: str) -> float:
    """The log odds of touching by common typography."""
    touch = (
        _TOUCHES_RIGHT.fullmatch(left_kind)
        or _TOUCHES_LEFT.fullmatch(right_kind)
        or any(map(_TOUCHES_BOTH.fullmatch, (left_kind, right_kind)))
    )
    return _PRIOR_LOG_ODDS if touch else -_PRIOR_LOG_ODDS
