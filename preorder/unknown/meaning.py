"""What a guess must not change: a negation, or a number that is written as a word."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from preorder.phrases.faithfulness import Faithfulness
from preorder.phrases.negation import NEGATIONS
from preorder.unknown.negating_affixes import NegatingAffixes
from preorder.unknown.readings import Reading

# Most pairs have English on one side, where these show that the other's word is a number too.
_NUMBER_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy
    eighty ninety hundred thousand million billion first second third fourth fifth sixth seventh
    eighth ninth tenth eleventh twelfth""".split()
_REMEMBERED = 1 << 14  # target words


class Meaning:
    def __init__(self, guard: Faithfulness) -> None:
        self._guard, (source, target) = guard, guard.languages
        self.affixes, self._target_affixes = NegatingAffixes(source), NegatingAffixes(target)
        self.sees_negation = self.affixes.are_known and (source in NEGATIONS or target in NEGATIONS)
        listed = NEGATIONS.get(source, "").split() + _NUMBER_WORDS * (source == "en")
        self.fixed = frozenset([*listed, *self.affixes.prefixes, *self.affixes.suffixes])
        """Source words and parts, in lower case, that are neither guessed nor guessed from."""
        self._negates = lru_cache(_REMEMBERED)(self._is_negation)

    def negates(self, target: Iterable[int]) -> bool:
        return any(map(self._negates, target))

    def is_number(self, target: Iterable[int]) -> bool:
        return not self._numbers.isdisjoint(target)

    def safe(self, word: str, own: list[Reading]) -> list[Reading]:
        """The readings of a known word that hold for its relatives.

        Links often join `saved` to the `unsaved` that it is half of, and `unlocked` to `lock`. So
        a reading negates if the word does and not otherwise, and a doubtful word has none.
        """
        negative = self.affixes.negate(word.lower(), self._guard.vocabularies[0].ids)
        if not negative and self.affixes.may_negate(word.lower()):
            return []
        kept = [x for x in own if self.negates(x.words) == negative and not self.is_number(x.words)]
        is_misread = not negative and kept and kept[0] is not own[0]
        return [] if is_misread else kept

    def _is_negation(self, word: int) -> bool:
        target = self._guard.vocabularies[1]
        text = target.words[word].lower()
        return word in self._negations or self._target_affixes.negate(text, target.ids)

    @cached_property
    def _negations(self) -> frozenset[int]:
        learnt = self._guard.rules.target["negates"].nonzero()[0].tolist()
        return self._ids(NEGATIONS.get(self._guard.languages.target, "").split()).union(learnt)

    @cached_property
    def _numbers(self) -> frozenset[int]:
        return self._ids(_NUMBER_WORDS * (self._guard.languages.target == "en"))

    def _ids(self, words: list[str]) -> frozenset[int]:
        forms = (x for word in words for x in (word, word.capitalize(), word.replace("'", "’")))
        ids = self._guard.vocabularies[1].ids
        return frozenset(ids[form] for form in forms if form in ids)
