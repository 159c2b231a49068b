"""From the decoder's words to text, with the target's capitals and spacing."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from preorder.corpus.casing import Case, sentence_starts
from preorder.corpus.languages import is_unspaced
from preorder.corpus.sentence import OutputWord, Sentence
from preorder.corpus.spacing import Spacing, without_joiner
from preorder.messages.accelerators import put_accelerator
from preorder.messages.atoms import MARKUP
from preorder.messages.characters import NO_BREAK_SPACES, with_own_spaces
from preorder.messages.layout import rewrap
from preorder.messages.message import JAVA
from preorder.messages.numbers import DIGIT
from preorder.messages.patterns import Kind

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}ー"
_UNSPACED_LETTER = regex.compile(f"[{_UNSPACED}]")
_SPACED_LETTER = regex.compile(rf"[\w--[{_UNSPACED}\p{{Hangul}}]]", regex.V1)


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
            gaps = self._gaps(sentence, output, words, shown)
            for place, position in fixed:
                gaps[place : place + 1] = [sentence.gap(position)][: len(gaps) - place]
        if sentence.atoms:
            _free_links(sentence, output, shown)
        if sentence.shouts:
            for place in (
                at for at, (_, source) in enumerate(output) if source not in sentence.atoms
            ):
                shown[place] = self._case.upper(shown[place])
        if sentence.syntax == JAVA:
            shown = [word.replace("'", "''") for word in shown]
        if sentence.accelerator and shown:
            free = [at for at, (_, source) in enumerate(output) if source not in sentence.atoms]
            put_accelerator(shown, free, sentence.accelerator)
        gaps[:1] = [""][: len(gaps)]
        if sentence.layout is None:
            return with_own_spaces("".join(map(str.__add__, gaps, shown)))
        return with_own_spaces(_laid_out(sentence, shown, gaps, starts))

    def _spell(
        self, sentence: Sentence, output: Sequence[OutputWord]
    ) -> tuple[list[str], list[str]]:
        """Each word as the target text would have it, and as the reader is to see it."""
        words = [word or "" for word, _ in output]
        shown = words.copy() if self._as_tokens else list(map(without_joiner, words))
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

    def _gaps(
        self, sentence: Sentence, output: Sequence[OutputWord], words: list[str], shown: list[str]
    ) -> list[str]:
        """Words are spaced as if the ends of spans were not there, and those hug what they hold."""
        if not sentence.spans:
            return self._gaps_of_words(sentence, output, words, shown)
        ends = sentence.ends
        places = [place for place, (_, source) in enumerate(output) if source not in ends]
        inner = (
            [output[at] for at in places],
            [words[at] for at in places],
            [shown[at] for at in places],
        )
        gaps = [""] * len(output)
        for place, gap in zip(places, self._gaps_of_words(sentence, *inner), strict=True):
            while place and output[place - 1].source in sentence.spans:
                place -= 1
            gaps[place] = gap
        _space_plain_text_markup(sentence, output, shown, gaps)
        return gaps

    def _gaps_of_words(
        self, sentence: Sentence, output: Sequence[OutputWord], words: list[str], shown: list[str]
    ) -> list[str]:
        gaps = self._spacing.gaps(words)
        if sentence.atoms:
            _part_atoms_from_letters(sentence, output, shown, gaps)
        if DIGIT.search(sentence.typed):
            _part_numbers(shown, gaps)
        _keep_spacing_of_copies(sentence, output, shown, gaps)
        return gaps


def _is_fixed(sentence: Sentence, position: int) -> bool:
    """Whether a piece starts where the source's own white space is to stay."""
    if position == 0 or (sentence.layout and position in sentence.layout.breaks):
        return position < len(sentence.tokens)
    around = (sentence.atoms.get(position - 1), sentence.atoms.get(position))
    return any(atom and atom.kind in MARKUP for atom in around)


def _part_atoms_from_letters(
    sentence: Sentence, output: Sequence[OutputWord], shown: list[str], gaps: list[str]
) -> None:
    """A letter next to a path or a name would become part of it."""
    named = {place for place, atom in sentence.atoms.items() if atom.kind not in MARKUP}
    for place in range(1, len(output)):
        if not gaps[place] and (output[place - 1].source in named or output[place].source in named):
            left, right = shown[place - 1][-1], shown[place][0]
            runs_on = _SPACED_LETTER.match(left) or left in "/\\"
            if runs_on and (_SPACED_LETTER.match(right) or right in "/%$"):
                gaps[place] = " "


def _free_links(sentence: Sentence, output: Sequence[OutputWord], shown: list[str]) -> None:
    """Leave out a comma that the source lacks after a link, since programs take it for a part."""
    for place, (_, source) in enumerate(output[:-1]):
        if source is not None and source in sentence.atoms and shown[place + 1] == ",":
            is_new = sentence.tokens[source + 1 : source + 2] != [","]
            shown[place + 1] = "" if is_new and sentence.atoms[source].kind == Kind.LINK else ","


def _part_numbers(shown: list[str], gaps: list[str]) -> None:
    """Two numbers must not read as one, as `1` and `200` would in `1200` or `1,200`."""
    for place in range(1, len(shown)):
        if gaps[place] != " " and shown[place][0].isdecimal():
            before = place - 1
            if before and shown[before] in ",.，．" and not gaps[before]:
                before -= 1
            if shown[before][-1].isdecimal():
                gaps[place] = " "


def _keep_spacing_of_copies(
    sentence: Sentence, output: Sequence[OutputWord], shown: list[str], gaps: list[str]
) -> None:
    """Neighbours in the source that come through unchanged keep the spacing that they had."""
    tokens, ends, last = sentence.tokens, sentence.ends, None
    for place, (word, source) in enumerate(output):
        if source is None or source in sentence.terms or (word and shown[place] != tokens[source]):
            last = None
            continue
        if last is not None and last < source and gaps[place] not in NO_BREAK_SPACES:
            if last + 1 == source:
                gap = sentence.gap(source)
                gaps[place] = gap if gap in ("", *NO_BREAK_SPACES) else " "
            elif all(between in ends for between in range(last + 1, source)):
                gaps[place] = "" if all(sentence.glued[last + 1 : source + 1]) else " "
        last = source


def _space_plain_text_markup(
    sentence: Sentence, output: Sequence[OutputWord], shown: list[str], gaps: list[str]
) -> None:
    """reST's markup and Markdown's `_` are not read as such where they touch a letter."""
    ends = sentence.ends
    for place, (_, source) in enumerate(output):
        if source in ends and (shown[place][0] == "_" or "`" in shown[place]):
            if source in sentence.spans:
                gaps[place] = gaps[place] or " " * shown[place - 1][-1].isalnum()
            elif place + 1 < len(shown):
                gaps[place + 1] = gaps[place + 1] or " " * shown[place + 1][0].isalnum()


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
    text = "".join(map(str.__add__, gaps, shown))
    return breaks.get(0, "") + text + (breaks.get(count, "") if count else "")
