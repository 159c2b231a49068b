"""Writing a word in the target's letters, by an n-gram model of letters with what they became."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from preorder.core.compiled import hot
from preorder.core.ragged import Ragged
from preorder.lm.lookup import Automaton, advance
from preorder.lm.model import MARKERS, LanguageModel

BEAM = 24
_MOST_UNITS = 16  # of a letter
_HYPOTHESIS = np.dtype([("score", "f8"), ("state", "i4"), ("before", "i4"), ("unit", "i8")])


@dataclass(frozen=True)
class Speller:
    units: LanguageModel  # each of its words is a source letter, followed by its target letters

    def spellings(self, word: str) -> dict[str, float]:
        """Of a word in lower case, with their probabilities, the likeliest first."""
        letters, choices = self._choices
        known = (x if x in letters else unicodedata.normalize("NFKD", x) for x in word)
        rows = [letters.get(x) for x in "".join(known) if x in letters or x.isalpha()]
        if None in rows or not rows:
            return {}
        beams = np.zeros((len(rows) + 1, BEAM), _HYPOTHESIS)
        paths = np.empty((BEAM, len(rows)), np.int32)
        count = _search(self.units.automaton, choices, np.array(rows), beams, paths)
        scores, names = beams["score"][-1, :count], self._outputs
        weights, found = np.exp(scores - scores[0]), defaultdict[str, float](float)
        for path, share in zip(paths.tolist(), (weights / weights.sum()).tolist(), strict=False):
            found["".join([names[unit] for unit in path])] += share
        ranked = sorted(found.items(), key=lambda each: -each[1])
        return {text: share for text, share in ranked if text[:1].isalpha()}

    @cached_property
    def _outputs(self) -> list[str]:
        return [unit[1:] for unit in self.units.vocabulary.words]

    @cached_property
    def _choices(self) -> tuple[dict[str, int], Ragged]:
        """Each letter's row, and the rows of their commonest units."""
        words, units = self.units.vocabulary.words, defaultdict(list)
        ids = np.arange(len(MARKERS), len(words))
        for unit in ids[np.argsort(-self.units.unigram_scores(ids), kind="stable")].tolist():
            units[words[unit][0]].append(unit)
        rows = Ragged.from_rows(each[:_MOST_UNITS] for each in units.values())
        return {letter: row for row, letter in enumerate(units)}, rows


@hot
def _search(
    model: Automaton, choices: Ragged, letters: np.ndarray, beams: np.ndarray, paths: np.ndarray
) -> int:
    """Fill a beam after each letter, best first, and read the last one's paths. Counts those."""
    beams[0, 0].state, count = model.start, 1
    for at in range(len(letters)):
        beam, filled = beams[at + 1], 0
        for before in range(count):
            for choice in range(choices.offsets[letters[at]], choices.offsets[letters[at] + 1]):
                step, state = advance(model, beams[at, before].state, choices.values[choice])
                score = beams[at, before].score + step
                if at + 1 == len(letters):
                    score += advance(model, state, model.end_word)[0]
                place = filled
                while place and beam[place - 1].score < score:
                    if place < len(beam):
                        beam[place] = beam[place - 1]
                    place -= 1
                if place < len(beam):
                    new, filled = beam[place], min(filled + 1, len(beam))
                    new.score, new.state, new.before = score, state, before
                    new.unit = choices.values[choice]
        count = filled
    for row in range(count):
        place = row
        for at in range(len(letters), 0, -1):
            paths[row, at - 1], place = beams[at, place].unit, beams[at, place].before
    return count
