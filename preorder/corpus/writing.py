"""From the decoder's words to text, with the target's capitals and spacing."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from preorder.corpus.casing import Case, sentence_starts
from preorder.corpus.gaps import gaps_between
from preorder.corpus.languages import is_unspaced
from preorder.corpus.sentence import OutputWord, Sentence
from preorder.corpus.spacing import Spacing, without_joiners
from preorder.messages.accelerators import put_accelerator
from preorder.messages.atoms import MARKUP
from preorder.messages.characters import with_own_spaces
from preorder.messages.layout import rewrap
from preorder.messages.message import JAVA
from preorder.messages.patterns import UNSPACED_LETTERS, Kind

_UNSPACED_LETTER = regex.compile(f"[{UNSPACED_LETTERS}]")


class Start(NamedTuple):
    """Where the translation of a piece starts."""

    place: int  # among the output's words
    position: int  # among the source's tokens


class Writer:
    def __init__(self, language: str, spacing: Spacing, capitalizes: bool, as_tokens: bool) -> None:
        self._case, self._is_unspaced = Case(language), is_unspaced(language)
        self._spacing, self._capitalizes, self._as_tokens = spacing, capitalizes, as_tokens

    def write(
        self,
        sentence: Sentence,
        output: Sequence[OutputWord],
        starts: Sequence[Start] = (Start(0, 0),),
        as_tokens: bool = False,
    ) -> str:
        """The output's atoms and terms are copies by now."""
        words, shown = self._spell(sentence, output)
        fixed = [start for start in starts if _is_fixed(sentence, start.position)]
        if self._capitalizes:
            self._capitalize(sentence, output, words, shown, fixed)
        if as_tokens or self._as_tokens:
            gaps = [" "] * len(words)
        else:
            gaps = gaps_between(self._spacing, sentence, output, words, shown)
        for place, position in fixed:
            if place < len(gaps):
                gaps[place] = sentence.gap(position)
        if sentence.atoms:
            _free_links(sentence, output, shown)
        if sentence.shouts or sentence.accelerator:
            free = [at for at, (_, source) in enumerate(output) if source not in sentence.atoms]
            for place in free if sentence.shouts else ():
                shown[place] = self._case.upper(shown[place])
            if sentence.accelerator and shown:
                put_accelerator(shown, free, sentence.accelerator)
        if sentence.syntax == JAVA:
            shown = [word.replace("'", "''") for word in shown]
        gaps[:1] = [""][: len(gaps)]
        if sentence.layout is None:
            return with_own_spaces("".join(map(str.__add__, gaps, shown, strict=True)))
        return with_own_spaces(_laid_out(sentence, shown, gaps, starts))

    def _spell(
        self, sentence: Sentence, output: Sequence[OutputWord]
    ) -> tuple[list[str], list[str]]:
        """Each word as the target text would have it, and as the reader is to see it."""
        words = [word or "" for word, _ in output]
        shown = words.copy() if self._as_tokens else without_joiners(words)
        if "" in words:
            for place, (word, source) in enumerate(output):
                if word is None and source is not None:
                    shown[place] = sentence.copy(source)
                    is_term = source in sentence.terms
                    word = "".join(shown[place].split()) if is_term else sentence.words[source]
                    # Among spaced words, a name in an unspaced script is spaced too.
                    words[place] = word if self._is_unspaced else _UNSPACED_LETTER.sub("x", word)
        return words, shown

    def _capitalize(
        self,
        sentence: Sentence,
        output: Sequence[OutputWord],
        words: list[str],
        shown: list[str],
        fixed: list[Start],
    ) -> None:
        """Copies stay as typed, and a part that starts in lower case is translated so."""
        for (first, position), (stop, _) in pairwise([*fixed, (len(words), 0)]):
            while stop - first > 1 and position in sentence.spans:
                position += 1
            starts_small = sentence.tokens[position][0].islower()
            for number, start in enumerate(sentence_starts(words[first:stop])):
                if output[first + start].word is not None and (number or not starts_small):
                    shown[first + start] = self._case.capitalize(shown[first + start])


def _is_fixed(sentence: Sentence, position: int) -> bool:
    """Whether a piece starts where the source's own white space is to stay."""
    if position == 0 or (sentence.layout and position in sentence.layout.breaks):
        return position < len(sentence.tokens)
    around = (sentence.atoms.get(position - 1), sentence.atoms.get(position))
    return any(atom and atom.kind in MARKUP for atom in around)


def _free_links(sentence: Sentence, output: Sequence[OutputWord], shown: list[str]) -> None:
    """Leave out a comma that the source lacks after a link, since programs take it for a part."""
    for place, (_, source) in enumerate(output[:-1]):
        if source is not None and source in sentence.atoms and shown[place + 1] == ",":
            is_new = sentence.tokens[source + 1 : source + 2] != [","]
            shown[place + 1] = "" if is_new and sentence.atoms[source].kind == Kind.LINK else ","


def _laid_out(
    sentence: Sentence, shown: list[str], gaps: list[str], starts: Sequence[Start]
) -> str:
    """With the white space at the source's ends, and each piece wrapped as its source was."""
    assert sentence.layout is not None
    (breaks, wraps), count = sentence.layout, len(sentence.tokens)
    bounds = pairwise([*starts, Start(len(shown), count)]) if wraps else ()
    for (first, position), (stop, following) in bounds:
        if position in wraps and first < len(gaps):
            gaps[first] = wraps[position]
        inside = (at for at in range(position + 1, following) if at in wraps)
        shares = [((at - position) / (following - position), wraps[at]) for at in inside]
        its_gaps = gaps[first:stop]
        rewrap(shown[first:stop], its_gaps, shares)
        gaps[first:stop] = its_gaps
    text = "".join(map(str.__add__, gaps, shown, strict=True))
    return breaks.get(0, "") + text + (breaks.get(count, "") if count else "")
