"""The known words that an unknown one may be a form or a compound of."""

from collections.abc import Iterator
from typing import NamedTuple

from preorder.phrases.index import PhraseIndex
from preorder.unknown.affixes import NO_EDGE, NO_SWAP, SURE, Affixes, Relative
from preorder.unknown.meaning import Meaning

LEAST_WEIGHT = 0.2  # of an analysis, where the word could stand as it is
_SHORTEST_PART, _MOST_PARTS = 4, 3
_LONGEST_JOINT = 2  # letters at a part's end that its known word lacks, such as German's `s`
_JOINT_WEIGHT = 0.6  # for each cut
_EITHER_CASE = (False, True)


class Analysis(NamedTuple):
    weight: float
    parts: tuple[Relative, ...]


class Analyser:
    def __init__(self, index: PhraseIndex, affixes: Affixes) -> None:
        assert index.guard
        self._index, self.affixes, self.meaning = index, affixes, Meaning(index.guard)

    def forms(self, word: str, opens: bool, least: float) -> list[Analysis]:
        """Only where it `opens` a sentence can a capitalized word be a form of a lower-case one."""
        lower = word.lower()
        cases = (False,) if word == lower else _EITHER_CASE if opens else (True,)
        return [
            Analysis(x.weight, (x,)) for x in self._relatives(self.affixes, lower, least, cases)
        ]

    def compounds(self, word: str) -> list[Analysis]:
        negating = self.meaning.affixes.of
        own = set(negating(word.lower()))
        return [
            each
            for each in self._cuts(word.lower(), _MOST_PARTS)
            if not own.difference(*(negating(part.word.lower()) for part in each.parts))
        ]

    def _relatives(
        self, affixes: Affixes, word: str, least: float, cases: tuple[bool, ...]
    ) -> list[Relative]:
        """If the nearest is a negation or a number, so may the word be, and it gets none."""
        found = affixes.relatives(word, self._index.source_vocabulary.ids, least, cases)
        fixed, negating = self.meaning.fixed, self.meaning.affixes.of
        if not found or found[0].word.lower() in fixed:
            return []
        own, lowered = negating(word).keys(), ((each, each.word.lower()) for each in found)
        return [x for x, lower in lowered if negating(lower).keys() == own and lower not in fixed]

    def _cuts(self, word: str, most_parts: int) -> Iterator[Analysis]:
        for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
            if first := self._part(word[:cut]):
                last = self._part(word[cut:])
                rests = [Analysis(last.weight, (last,))] if last else []
                if not last and most_parts > 2:
                    rests = list(self._cuts(word[cut:], most_parts - 1))
                for weight, parts in rests:
                    if (weight := weight * first.weight / SURE * _JOINT_WEIGHT) >= LEAST_WEIGHT:
                        yield Analysis(weight, (first, *parts))

    def _part(self, part: str) -> Relative | None:
        """The commoner of its cases, or else the word that it is with another short ending."""
        ids, places = self._index.source_vocabulary.ids, self._index.suffixes
        if part in self.meaning.fixed:
            return None
        if forms := [form for form in (part, part.capitalize()) if form in ids]:
            commoner = max(forms, key=lambda form: len(places.row(ids[form])))
            return Relative(SURE, commoner, NO_SWAP, NO_SWAP)
        if part.endswith(self.meaning.affixes.sure):  # which may be the next part's prefix
            return None
        ends = Affixes(NO_EDGE, self.affixes.suffixes)
        longest = min(_LONGEST_JOINT, len(part) - _SHORTEST_PART)
        found = self._relatives(ends, part, LEAST_WEIGHT / _JOINT_WEIGHT, _EITHER_CASE)
        return next((each for each in found if len(each.suffix.own) <= longest), None)
