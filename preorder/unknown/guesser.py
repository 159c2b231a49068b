"""Translations for a word that the table lacks: from its relatives, its parts or its letters."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.settings import Settings
from preorder.lm.model import LanguageModel
from preorder.phrases.index import PhraseIndex
from preorder.phrases.spelling import Phrases
from preorder.unknown.affixes import NO_EDGE, Affixes
from preorder.unknown.analysis import LEAST_WEIGHT, Analyser, Analysis
from preorder.unknown.pooling import Guess, Method, Readings, pooled
from preorder.unknown.readings import readings_of
from preorder.unknown.shapes import ends_of, shape_of
from preorder.unknown.speller import Speller

KIND = storage.Kind("word guesser")
RESPELT = -1  # a guess's only word, where that is `Guesser.respelt`, which the table lacks

_LEAST_FOREIGN = 0.03  # weight of an analysis, where the word's letters are strange to the target
_SURE_WEIGHT = 0.35  # from which a word is not spelt too, and may be the form of a name
_MOST_ANALYSES, _MOST_READINGS = 8, 2
_LEAST_CUES = -1.0  # in nats: a word with less is no name, and a spelling would pass it off as one
_SPELLING_SCORE = 0.01  # as each of the table's, for a sure spelling
_LEAST_KNOWN_SHARE = 0.01  # of a spelling that the table has, other than the best
_REMEMBERED = 1 << 12  # words, with their analyses and spellings


class Learnt(Settings):
    """All that is stored but the model of letters."""

    methods: dict[str, list[Method]] = {}
    """Those that the corpus allows for each shape of word. Other shapes are copied."""
    affixes: Affixes = Affixes(NO_EDGE, NO_EDGE)
    cues: dict[str, float] = {}
    """For some `ends_of` words, by how much they raise the log odds that one is spelt."""
    capitalizes: bool = False
    """Whether spellings start with a capital."""
    orientations: list[float] = []
    """Those of a spelt word."""


class Guesser:
    """Any number of threads may call one at once."""

    def __init__(self, index: PhraseIndex, learnt: Learnt, speller: Speller | None = None) -> None:
        self.index, self.learnt, self.speller = index, learnt, speller
        self._analyser = Analyser(index, learnt.affixes)
        self.meaning = self._analyser.meaning
        self._analyses = lru_cache(_REMEMBERED)(self._analyse)
        self._spellings = lru_cache(_REMEMBERED)(self._spell)

    def may_guess(self, word: str, opens: bool) -> bool:
        """A quick test, which every word with a guess passes."""
        return bool(self._analyses(word, opens) or self._spellings(word))

    def guesses(self, words: Sequence[str], opening: Sequence[bool]) -> list[list[Guess]]:
        """For each word, whatever the others are. One that is to be copied has none.

        `opening` tells which of them start a sentence.
        """
        analyses = list(map(self._analyses, words, opening, strict=True))
        readings = self._readings([x.word for own in analyses for y in own for x in y.parts])
        results = []
        for word, own in zip(words, analyses, strict=True):
            own = self._usable(own, readings)
            guesses = pooled(own, readings, self.learnt.affixes)
            if not (guesses and own[0].weight >= _SURE_WEIGHT):
                guesses += self._spelt(word)
            results.append(guesses)
        return results

    def respelt(self, word: str) -> str | None:
        """What stands in the output where a word would be copied, if not the word itself."""
        return next(iter(self._spellings(word)), None)

    def texts(self, word: str, guess: Guess) -> list[str]:
        """The target words of one of a word's guesses."""
        if guess.words == (RESPELT,):
            return [self.respelt(word) or word]
        return self.index.target_vocabulary.decode(guess.words)

    def _methods(self, word: str) -> list[Method]:
        shape = shape_of(word)
        is_free = shape and word.lower() not in self.meaning.fixed
        return self.learnt.methods.get(shape or "", []) if is_free else []

    def _analyse(self, word: str, opens: bool) -> list[Analysis]:
        methods, found = self._methods(word), []
        if "stem" in methods:
            least = _LEAST_FOREIGN if "spelling" in methods else LEAST_WEIGHT
            found += self._analyser.forms(word, opens, least)
        if "compound" in methods:
            found += self._analyser.compounds(word)
        return sorted(found, reverse=True)[:_MOST_ANALYSES]

    def _readings(self, words: list[str]) -> Readings:
        """The safe ones of known words, from one call of the index."""
        words = list(dict.fromkeys(words))
        found = zip(words, readings_of(self.index, words, _MOST_READINGS), strict=True)
        return {word: self.meaning.safe(word, own) for word, own in found}

    def _usable(self, analyses: list[Analysis], readings: Readings) -> list[Analysis]:
        """A word that is like one that the target keeps, is kept. And names are easily alike."""

        def usual(word: str) -> list[str]:
            return self.index.target_vocabulary.decode(readings[word][0].words)

        def is_kept(word: str) -> bool:
            return word.lower() in map(str.lower, usual(word))

        def is_name(word: str) -> bool:
            return self.learnt.capitalizes and usual(word)[-1][0].isupper()

        found = [each for each in analyses if all(readings[part.word] for part in each.parts)]
        if found and all(is_kept(part.word) for part in found[0].parts):
            return []
        return [x for x in found if x.weight >= _SURE_WEIGHT or not is_name(x.parts[0].word)]

    def _spell(self, word: str) -> dict[str, float]:
        if not self.speller or "spelling" not in self._methods(word):
            return {}
        if sum(self.learnt.cues.get(each, 0.0) for each in ends_of(word)) < _LEAST_CUES:
            return {}
        known, spellings = self.index.target_vocabulary.ids, {}
        for rank, (text, share) in enumerate(self.speller.spellings(word.lower()).items()):
            text = text.capitalize() if self.learnt.capitalizes else text
            ids = [known[text]] if text in known else []
            # The language model can tell no two new spellings apart, so one of those is enough.
            is_wanted = rank == 0 or (ids and share >= _LEAST_KNOWN_SHARE)
            if is_wanted and not (self.meaning.negates(ids) or self.meaning.is_number(ids)):
                spellings[text] = share
        return spellings

    def _spelt(self, word: str) -> Iterator[Guess]:
        known = self.index.target_vocabulary.ids
        for text, share in self._spellings(word).items():
            scores, orientations = [_SPELLING_SCORE * share] * 4, np.array(self.learnt.orientations)
            yield Guess((known.get(text, RESPELT),), scores, orientations, "spelling", ())

    def save(self, path: Path) -> None:
        details = {"words": _sizes(self.index), "learnt": self.learnt.model_dump(mode="json")}
        with storage.new_folder(path, KIND, details) as draft:
            if self.speller:
                self.speller.units.save(draft / "letters")

    @staticmethod
    def load(path: Path, table: Phrases) -> Guesser:
        details, letters = storage.load(path, KIND).details, path / "letters"
        if not isinstance(table, PhraseIndex) or _sizes(table) != details["words"]:
            raise PreorderError(f"{path} was learnt from another table: build it again")
        speller = Speller(LanguageModel.load(letters)) if letters.exists() else None
        return Guesser(table, Learnt(**details["learnt"]), speller)


def _sizes(index: PhraseIndex) -> list[int]:
    return [len(index.source_vocabulary), len(index.target_vocabulary)]
