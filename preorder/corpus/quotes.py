"""Straight or curly quotes and apostrophes: the models see the kind that their corpus has most."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

Style = Literal["straight", "curly"]

_STRAIGHT = {"‘": "'", "’": "'", "“": '"', "”": '"', "„": '"'}


class Quotes(NamedTuple):
    """None leaves them as typed."""

    single: Style | None = None
    double: Style | None = None

    @staticmethod
    def learn(counts: Mapping[str, int]) -> Quotes:
        """From how often each token occurs."""
        straight, curly = (sum(n for word, n in counts.items() if c in word) for c in "'’")
        is_curly = curly > straight, 2 * counts.get("”", 0) > counts.get('"', 0)
        return Quotes(*("curly" if each else "straight" for each in is_curly))

    @staticmethod
    def of_forms(forms: Sequence[str]) -> Quotes:
        """From a truecaser's words in order of rising frequency, which show apostrophes alone."""
        commonest = next((form for form in reversed(forms) if "'" in form or "’" in form), "'")
        return Quotes(("curly" if "’" in commonest else "straight") if forms else None)

    def restyled(self, words: list[str]) -> list[str]:
        if "curly" not in self and "".join(words).isascii():
            return words
        styles = {"'": self.single, '"': self.double}
        changes = {ord(c): s for c, s in _STRAIGHT.items() if styles[s] == "straight"}
        if self.single == "curly":
            changes[ord("'")] = "’"
        words = [word.translate(changes) for word in words]
        if self.double == "curly" and '"' in words:
            places = [place for place, word in enumerate(words) if word == '"']
            starts_closed = len(places) % 2 and places[-1] >= len(words) - 2
            for number, place in enumerate(places, starts_closed):
                words[place] = "“”"[number % 2]
        return words
