"""Truecasing: capitals that say nothing of a word are removed, and restored on output."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from preorder.core.packed_words import by_word, packed, to_text
from preorder.corpus.languages import base_language
from preorder.messages.masks import MASKS, OPENING_TAG

SENTENCE_ENDS = frozenset(".!?。！？।؟")
_OPENERS = frozenset("¿¡“‘«") | {OPENING_TAG}
_LINE_OPENERS = _OPENERS | frozenset("\"'„([-–—*•")
_MINOR_WORD = 4  # letters; a title may leave a word so short in lower case
_HEADING_WEIGHT = 0.001  # headings show a word's form only if nothing else does


class Case:
    """A language's capitals. Turkish pairs i with İ and ı with I, and Dutch raises ij whole."""

    def __init__(self, language: str) -> None:
        self._language = base_language(language)
        self._is_turkic = self._language in ("tr", "az", "crh")
        self.lower = _turkic_lower if self._is_turkic else str.lower

    def upper(self, word: str) -> str:
        return (word.replace("i", "İ") if self._is_turkic else word).upper()

    def capitalize(self, word: str) -> str:
        """Leave words such as iPhone alone."""
        if not word.islower():
            return word
        if self._is_turkic and word[0] == "i":
            return "İ" + word[1:]
        is_digraph = self._language == "nl" and word.startswith("ij")
        return "IJ" + word[2:] if is_digraph else word[0].title() + word[1:]


def _turkic_lower(word: str) -> str:
    return word.replace("İ", "i").replace("I", "ı").lower()


def sentence_starts(words: Sequence[str]) -> Iterator[int]:
    """The position of each sentence's first word, past any opening punctuation."""
    ends = [place for place, word in enumerate(words, 1) if word in SENTENCE_ENDS]
    for start in [0, *ends]:
        openers = _OPENERS if start else _LINE_OPENERS
        while start < len(words) and words[start] in openers:
            start += 1
        if start < len(words):
            yield start


def _is_heading(words: Sequence[str]) -> bool:
    """Whether it is in title case or all in capitals."""
    capitals = small = 0
    for word in words:
        if word[0].isupper():
            capitals += 1
        elif word[0].islower():
            small += 1
            if len(word) > _MINOR_WORD:
                return False
    return capitals > small and (capitals > 1 or any(map(str.isupper, words)))


class Truecaser:
    """Knows the forms that words have inside sentences. With none, it changes nothing."""

    def __init__(self, forms: Sequence[str] = (), language: str = "und") -> None:
        """`forms` are in order of rising frequency."""
        self.forms, self._case = forms, Case(language)

    @cached_property
    def _known(self) -> Mapping[str, str]:
        return by_word(self.forms, self.forms)

    @cached_property
    def _usual(self) -> Mapping[str, str]:
        lowered = map(self._case.lower, self.forms)
        is_list = isinstance(self.forms, list)
        return by_word(list(lowered) if is_list else packed(to_text(lowered)), self.forms)

    @staticmethod
    def learn(sentences: Iterable[Sequence[str]], language: str) -> Truecaser:
        counts: Counter[str] = Counter()
        in_headings: Counter[str] = Counter()
        for words in sentences:
            tally = in_headings if _is_heading(words) else counts
            tally.update(words)
            for start in sentence_starts(words):
                tally[words[start]] -= 1
        weights: dict[str, float] = dict(+counts)
        lower = Case(language).lower
        in_sentences = set(map(lower, weights))
        for form, count in (+in_headings).items():
            if lower(form) not in in_sentences:
                weights[form] = count * _HEADING_WEIGHT
        forms = [form for form in weights if form.lower() != form.upper() and form not in MASKS]
        return Truecaser(sorted(forms, key=lambda form: (weights[form], form)), language)

    def knows(self, word: str) -> bool:
        return self._case.lower(word) in self._usual

    def shouts(self, words: Sequence[str]) -> bool:
        """Whether they are all in capitals, and not only because they are acronyms."""
        cased = []
        for word in words:
            if word.isupper():
                cased.append(word)
            elif word != word.upper() and word not in MASKS:
                return False
        usual = (self._usual.get(self._case.lower(word), "") for word in cased if len(word) > 1)
        if len(cased) == 1 and cased[0] in self._known:  # such as OK or IT
            return False
        return any(form != form.upper() for form in usual)

    def __call__(self, words: Sequence[str], titles: bool = True) -> list[str]:
        """Give the usual form to first words, to words never seen in the form they have, and to
        all words of a line in capitals or, with `titles`, in title case."""
        known, usual, lower = self._known, self._usual, self._case.lower
        if _is_heading(words):
            if self.shouts(words):
                return [usual.get(lower(word), word) for word in words]
            if titles:
                acronyms = {word for word in words if word[1:].isupper() and word in known}
                return [w if w in acronyms else usual.get(lower(w), w) for w in words]
        cased = [word if word in known else usual.get(lower(word), word) for word in words]
        for start in sentence_starts(words):
            form = usual.get(lower(words[start]), "")
            if form and self._case.capitalize(form) == words[start]:
                cased[start] = form
        return cased


def starts_with_capital(words: Sequence[str]) -> bool:
    return any(words[start][0].isupper() for start in sentence_starts(words))
