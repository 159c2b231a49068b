"""What a guess must not change: a negation, or a number that is written as a word."""

from collections.abc import Iterable
from functools import cached_property

from preorder.phrases.faithfulness import Faithfulness
from preorder.phrases.negation import NEGATIONS
from preorder.unknown.readings import DIRECT, Reading

# Affixes that negate or reverse a word. Those of other languages are told by their translations.
_AFFIXES = {
    "ar": "لا- اللا- غير-",
    "ca": "in- im- il- ir- des- anti-",
    "da": "u- mis- ikke- -løs -fri",
    "de": "un- in- il- ir- de- ent- miss- nicht- anti- -los -frei",
    "en": "un- in- im- il- ir- non- de- dis- mis- anti- -less -free",
    "es": "in- im- il- ir- des- dis- anti-",
    "fr": "in- im- il- ir- dé- dés- mal- mé- non- anti-",
    "hi": "अ- अन- नि- बे- ना- गैर- -हीन -रहित",
    "id": "non- nir- tak- anti-",
    "it": "in- im- il- ir- s- de- dis- anti-",
    "ja": "不- 非- 無- 未- アン- ノン- -ない -ず -レス",
    "ko": "불- 부- 비- 무- 미- -없",
    "nl": "on- de- mis- niet- -loos -loze -vrij",
    "pl": "nie- bez- de- dez- anty- od-",
    "pt": "in- im- il- ir- des- anti-",
    "ru": "не- без- бес- де- анти-",
    "sv": "o- av- miss- icke- -lös -fri",
    "uk": "не- без- де- анти-",
    "zh": "不- 非- 无- 無- 未- 没- 沒-",
}
# Most pairs have English on one side, where these show that the other's word is a number too.
_NUMBER_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy
    eighty ninety hundred thousand million billion first second third fourth fifth sixth seventh
    eighth ninth tenth eleventh twelfth""".split()


class NegatingAffixes:
    """Of one language. Words are in lower case."""

    def __init__(self, language: str) -> None:
        affixes = _AFFIXES.get(language, "").split()
        self.prefixes = tuple(each[:-1] for each in affixes if each.endswith("-"))
        self.suffixes = tuple(each[1:] for each in affixes if each.startswith("-"))

    def of(self, word: str) -> list[str]:
        return [each for each in self.prefixes if word.startswith(each)] + self.suffixes_of(word)

    def suffixes_of(self, word: str) -> list[str]:
        """An ending may follow one, as in `kostenlosen`."""
        return [each for each in self.suffixes if each in word[1:]]

    def opposites(self, word: str) -> list[str]:
        """What is left without each of them."""
        rests = [word[len(each) :] for each in self.prefixes if word.startswith(each)]
        return rests + [word[: word.rindex(each)] for each in self.suffixes_of(word)]


class Meaning:
    def __init__(self, guard: Faithfulness) -> None:
        self._guard, (source, target) = guard, guard.languages
        self.affixes, self.target_affixes = NegatingAffixes(source), NegatingAffixes(target)
        self.sees_negation = source in _AFFIXES or target in NEGATIONS
        listed = NEGATIONS.get(source, "").split() + _NUMBER_WORDS * (source == "en")
        self.fixed = frozenset([*listed, *self.affixes.prefixes, *self.affixes.suffixes])
        """Source words and parts, in lower case, that are neither guessed nor guessed from."""

    def negates(self, target: Iterable[int]) -> bool:
        return not self._negations.isdisjoint(target)

    def is_number(self, target: Iterable[int]) -> bool:
        return not self._numbers.isdisjoint(target)

    def safe(self, word: str, own: list[Reading], opposite: list[Reading]) -> list[Reading]:
        """The readings of a known word, in lower case, that hold for its relatives.

        A rare word is often linked to the `not` beside it, so only an affix can vouch for one. And
        `unlocked` is often linked to half of its translation, which is then that of its `opposite`.
        """
        negative = sum(each.scores[DIRECT] for each in own if self.negates(each.words))
        is_negative = 2 * negative > sum(each.scores[DIRECT] for each in own)
        if not own or self.is_number(own[0].words) or (is_negative and not self.affixes.of(word)):
            return []
        own = [x for x in own if self.negates(x.words) == is_negative]
        if opposite and not is_negative:
            telling = set(own[0].words).difference(*(each.words for each in opposite))
            own = [each for each in own if telling and telling.issubset(each.words)]
        return [each for each in own if not self.is_number(each.words)]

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
