"""Detokenizing, learned from where the training text has spaces.

A logistic regression says whether two words touch, from the words and their kinds (script, digit,
or the punctuation mark itself), starting from common typography. Where words cannot tell, as for
Korean morphemes and for hyphens against dashes, the target text carries a joiner, and so the
decoder chooses. A no-break space goes where the training text mostly has one.
"""

import json
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import regex

from preorder.core.text import Text
from preorder.messages.masks import CLOSING_TAG, MASKS, OPENING_TAG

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


def without_joiners(words: list[str]) -> list[str]:
    return list(map(without_joiner, words)) if JOINER in "".join(words) else words.copy()


def without_joiner(word: str) -> str:
    return word.removeprefix(JOINER) or word


class Spacing:
    def __init__(self, weights: dict[str, float], no_breaks: dict[str, str]) -> None:
        self._weights, self.no_breaks = weights, no_breaks
        self._gap = lru_cache(1 << 18)(self._decide)

    def gaps(self, words: Sequence[str]) -> list[str]:
        """The white space before each word."""
        words = _direct_quotes(words)
        return ["", *map(self._gap, words, words[1:], strict=False)][: len(words)]

    @staticmethod
    def learn(sentences: Iterable[tuple[Sequence[str], Sequence[str]]]) -> Spacing:
        """From words with the gaps before them."""
        boundaries: Counter[tuple[str, str, str]] = Counter()
        for words, gaps in sentences:
            words = _direct_quotes(words)
            boundaries.update(zip(words, words[1:], gaps[1:], strict=False))
        if not boundaries:
            return Spacing({}, {})
        features = Text.from_tokens(_features(left, right) for left, right, _ in boundaries)
        weights = _fit(
            features.sentences.values.reshape(len(boundaries), -1),
            np.array([_prior(_kind(left, -1), _kind(right, 0)) for left, right, _ in boundaries]),
            np.array([not gap for _, _, gap in boundaries]),
            np.array(list(boundaries.values())),
        )
        named = zip(features.vocabulary.words, weights.round(2).tolist(), strict=True)
        kept = {name: weight for name, weight in named if abs(weight) >= _SMALLEST_WEIGHT}
        return Spacing(kept, _no_breaks(boundaries))

    def to_array(self) -> np.ndarray:
        return np.frombuffer(json.dumps(self._weights, ensure_ascii=False).encode(), np.uint8)

    @staticmethod
    def from_array(stored: np.ndarray, no_breaks: dict[str, str]) -> Spacing:
        return Spacing(json.loads(stored.tobytes()), no_breaks)

    def _decide(self, left: str, right: str) -> str:
        evidence = sum(filter(None, map(self._weights.get, _features(left, right))))
        usual = "" if _prior(_kind(left, -1), _kind(right, 0)) + evidence > 0 else " "
        if not self.no_breaks:
            return usual
        return next(filter(None, map(self.no_breaks.get, _contexts(left, right))), usual)


def _no_breaks(boundaries: Counter[tuple[str, str, str]]) -> dict[str, str]:
    """The contexts in which most gaps are one kind of no-break space."""
    if all(gap in " " for _, _, gap in boundaries):
        return {}
    spaces: dict[str, Counter[str]] = defaultdict(Counter)
    for (left, right, gap), count in boundaries.items():
        for context in _contexts(left, right):
            spaces[context][gap] += count
    commonest = ((context, *gaps.most_common(1)[0]) for context, gaps in spaces.items())
    return {context: gap for context, gap, count in commonest if gap not in " " and count > 1}


def _contexts(left: str, right: str) -> tuple[str, ...]:
    return *_features(left, right)[:3], f"before\t{_kind(right, 0)}", f"after\t{_kind(left, -1)}"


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
