"""Learning a guesser from an index. Its rare words stand for the unknown ones."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from statistics import fmean
from typing import cast

import numpy as np
import regex

from preorder.core.blocks import release
from preorder.core.errors import PreorderError
from preorder.core.parallel import chunks
from preorder.core.text import Text
from preorder.lm.estimate import estimate
from preorder.lm.settings import LanguageModelSettings
from preorder.phrases.index import PhraseIndex
from preorder.unknown.affix_learning import Profile, learn_edge, profiles_of, sense_of
from preorder.unknown.affixes import Affixes
from preorder.unknown.guesser import Guesser, Learnt
from preorder.unknown.meaning import Meaning
from preorder.unknown.mining import mine
from preorder.unknown.pooling import Method, Readings
from preorder.unknown.readings import Reading, readings_of
from preorder.unknown.shapes import CAPITALIZED, ends_of, script_of, shape_of
from preorder.unknown.speller import Speller

_COMMON_WORDS, _OTHER_WORDS = 30_000, 10_000  # that are read, however large the vocabulary
_RARE = 2  # occurrences, at most
_READINGS, _AT_ONCE = 6, 500
_SHORTEST_SPELT, _MOST_PARTNERS, _LEAST_SPELT, _UNIT_ORDER = 3, 3, 50, 4
_MEANINGFUL = regex.compile(r"\p{Han}")  # a wrong letter would be a wrong meaning, not a near sound
_CUE_PRIOR = 10  # words
_CUE_WEIGHT = 0.5  # since a word's two cues at one end say much the same
_MOST_TRIALS, _LEAST_TRIALS = 1000, 10  # rare words of a shape

# Shares of the rare words that a method could take.
_MOST_KEPT, _LEAST_RIGHT, _LEAST_SPELT_SHARE = 0.1, 0.25, 0.15
# With more spelt or fewer right, capitalized words are names, which are no forms of each other.
_NAMES_SPELT, _NAMES_RIGHT = 0.3, {"stem": 0.5, "compound": 0.3}


def train(index: PhraseIndex) -> Guesser:
    if not index.guard:
        raise PreorderError("a guesser needs an index that was built with the languages")
    (readings, rare), meaning = _sample(index), Meaning(index.guard)
    profiles = profiles_of(readings, index.target_vocabulary, meaning)
    learnt = Learnt()
    if meaning.sees_negation:
        edges = (learn_edge(profiles, meaning, at_end) for at_end in (False, True))
        learnt = Learnt(affixes=Affixes(*edges))
    speller, spelt = _learn_spelling(index, readings)

    by_shape, methods = defaultdict(list), {}
    for word in rare:
        by_shape[shape_of(word) or ""].append(word)
    trials = _Trials(Guesser(index, learnt), readings, profiles, spelt)
    for shape, own in sorted(by_shape.items()):
        if wanted := trials.wanted(shape, own[:: 1 + len(own) // _MOST_TRIALS]):
            methods[shape] = wanted
    learnt = learnt.model_copy(update={"methods": methods})
    if not (spellable := [x for x in rare if "spelling" in methods.get(shape_of(x) or "", [])]):
        return Guesser(index, learnt)
    orientations = np.mean([readings[word][0].orientations for word in spelt], axis=0, dtype=float)
    spelling = {
        "cues": _cues(spellable, spelt),
        "capitalizes": 2 * sum(each[0].isupper() for each in spelt.values()) > len(spelt),
        "orientations": orientations.round(4).tolist(),
    }
    return Guesser(index, learnt.model_copy(update=spelling), speller)


def _sample(index: PhraseIndex) -> tuple[Readings, list[str]]:
    """The readings of the commonest words and of an even sample of the rest; and the rare ones."""
    counts, spellings = index.suffixes.lengths, index.source_vocabulary.words
    ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    rest = ranked[_COMMON_WORDS:]
    ids = np.append(ranked[:_COMMON_WORDS], rest[:: 1 + len(rest) // _OTHER_WORDS]).tolist()
    ids = [each for each in ids if shape_of(spellings[each])]
    readings: dict[str, list[Reading]] = {}
    for part in chunks(len(ids), _AT_ONCE):
        some = index.source_vocabulary.decode(ids[part.start : part.stop])
        found = zip(some, readings_of(index, some, _READINGS), strict=True)
        readings |= {word: own for word, own in found if own}
        release(index.corpus.cells)
    return readings, [spellings[x] for x in ids if counts[x] <= _RARE and spellings[x] in readings]


def _learn_spelling(
    index: PhraseIndex, readings: Readings
) -> tuple[Speller | None, dict[str, str]]:
    """The model, and the words that it was learnt from with their spellings."""
    pairs = [
        (word, other)
        for word, (best, *_) in readings.items()
        for other in index.target_vocabulary.decode(best.words[:_MOST_PARTNERS])
        if shape_of(other) and script_of(other) != script_of(word)
        if min(len(word), len(other)) >= _SHORTEST_SPELT and not _MEANINGFUL.search(other)
    ]
    lowered = [(word.lower(), other.lower()) for word, other in pairs]
    mined = mine(lowered) if len(pairs) >= _LEAST_SPELT else {}
    logging.getLogger(__name__).info("%d of %d pairs are spellings", len(mined), len(pairs))
    if len(mined) < _LEAST_SPELT:
        return None, {}
    units = Text.from_tokens(
        list(map(str.__add__, lowered[x][0], y, strict=True)) for x, y in mined.items()
    )
    model = estimate(units, LanguageModelSettings(order=_UNIT_ORDER, prune=()))
    return Speller(model), dict(pairs[row] for row in mined)


class _Trials:
    """Rare words are guessed as if they were unknown, and compared with their translations."""

    def __init__(
        self,
        guesser: Guesser,
        readings: Readings,
        profiles: Mapping[str, Profile],
        spelt: Collection[str],
    ) -> None:
        self._guesser, self._readings = guesser, readings
        self._profiles, self._spelt = profiles, spelt

    def wanted(self, shape: str, words: list[str]) -> list[Method]:
        """Spelling is tried on the words that no other method could take."""
        wanted, left = [], words
        for method in ("stem", "compound") * self._guesser.meaning.sees_negation:
            learnt = self._guesser.learnt.model_copy(update={"methods": {shape: [method]}})
            found = Guesser(self._guesser.index, learnt).guesses(words, [True] * len(words))
            bases = {word: own[0].basis for word, own in zip(words, found, strict=True) if own}
            rights = {word: self._agrees(word, basis) for word, basis in bases.items()}
            wanted += [method] * self._passes(shape, method, rights)
            left = [word for word in left if word not in bases]
        if self._passes(shape, "spelling", {word: word in self._spelt for word in left}):
            wanted.append("spelling")
        return cast(list[Method], wanted)

    def _passes(self, shape: str, method: str, rights: dict[str, bool]) -> bool:
        if len(rights) < _LEAST_TRIALS:
            return False
        kept = fmean(word.lower() in self._used(word) for word in rights)
        spelt, right = fmean(word in self._spelt for word in rights), fmean(rights.values())
        message = "%s, by %s: of %d rare words, %.2f are kept, %.2f spelt and %.2f guessed right"
        logging.getLogger(__name__).info(message, shape, method, len(rights), kept, spelt, right)
        if method == "spelling":
            return spelt >= _LEAST_SPELT_SHARE and kept < _MOST_KEPT * (kept + spelt)
        if shape.endswith(CAPITALIZED) and (spelt >= _NAMES_SPELT or right < _NAMES_RIGHT[method]):
            return False
        return right >= _LEAST_RIGHT and kept < _MOST_KEPT

    def _agrees(self, word: str, basis: tuple[str, ...]) -> bool:
        senses = set(map(sense_of, self._used(word)))
        known = (self._profiles.get(part.lower()) for part in basis)
        return all(each and each.senses & senses for each in known)

    def _used(self, word: str) -> set[str]:
        spellings = self._guesser.index.target_vocabulary.words
        return {spellings[part].lower() for each in self._readings[word] for part in each.words}


def _cues(words: list[str], spelt: Collection[str]) -> dict[str, float]:
    seen = Counter(end for word in words for end in ends_of(word))
    among = Counter(end for word in words if word in spelt for end in ends_of(word))
    usual = (sum(word in spelt for word in words) + 1) / (len(words) + 2)

    def log_odds(share: float) -> float:
        return math.log(share / (1 - share))

    shares = {x: (among[x] + _CUE_PRIOR * usual) / (seen[x] + _CUE_PRIOR) for x in sorted(seen)}
    return {x: round(_CUE_WEIGHT * (log_odds(y) - log_odds(usual)), 2) for x, y in shares.items()}
