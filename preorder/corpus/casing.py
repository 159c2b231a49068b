"""Truecasing: a capital that only marks a sentence's start is removed, and restored on output."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from preorder.corpus.placeholders import MASKS, OPENING_TAG

SENTENCE_ENDS = frozenset(".!?。！？।؟")
_OPENERS = frozenset("¿¡“‘«")
_LINE_OPENERS = _OPENERS | frozenset("\"'„([-–—*•") | {OPENING_TAG}


def sentence_starts(words: Sequence[str]) -> Iterator[int]:
    """The position of each sentence's first word, past any opening punctuation."""
    ends = [place for place, word in enumerate(words, 1) if word in SENTENCE_ENDS]
    for start in [0, *ends]:
        openers = _OPENERS if start else _LINE_OPENERS
        while start < len(words) and words[start] in openers:
            start += 1
        if start < len(words):
            yield start


class Truecaser:
    """Knows the forms that words have inside sentences. With none, it changes nothing."""

    def __init__(self, forms: Sequence[str] = ()) -> None:
        """`forms` are in order of rising frequency."""
        self.forms = forms
        self._known = frozenset(forms)
        self._usual = {form.lower(): form for form in forms}

    @staticmethod
    def learn(sentences: Iterable[Sequence[str]]) -> "Truecaser":
        counts: Counter[str] = Counter()
        for words in sentences:
            counts.update(words)
            for start in sentence_starts(words):
                counts[words[start]] -= 1
        forms = [form for form in +counts if form.lower() != form.upper() and form not in MASKS]
        return Truecaser(sorted(forms, key=lambda form: (counts[form], form)))

    def __call__(self, words: Sequence[str]) -> list[str]:
        """Give the usual form to first words, and to words never seen in the form they have."""
        known, usual = self._known, self._usual
        cased = [word if word in known else usual.get(word.lower(), word) for word in words]
        for start in sentence_starts(words):
            form = usual.get(words[start].lower(), "")
            if capitalize(form) == words[start]:
                cased[start] = form
        return cased


def starts_with_capital(words: Sequence[str]) -> bool:
    return any(words[start][0].isupper() for start in sentence_starts(words))


def capitalize(word: str) -> str:
    """Leave words such as iPhone alone."""
    return word[0].title() + word[1:] if word.islower() else word
