"""The white space between an output's words: the target's own, but for what copies need."""

from collections.abc import Sequence

import regex

from preorder.corpus.sentence import OutputWord, Sentence
from preorder.corpus.spacing import Spacing
from preorder.messages.atoms import MARKUP
from preorder.messages.characters import NO_BREAK_SPACES
from preorder.messages.numbers import DIGIT
from preorder.messages.patterns import UNSPACED_LETTERS

_SPACED_LETTER = regex.compile(rf"[\w--[{UNSPACED_LETTERS}\p{{Hangul}}]]", regex.V1)


def gaps_between(
    spacing: Spacing,
    sentence: Sentence,
    output: Sequence[OutputWord],
    words: list[str],
    shown: list[str],
) -> list[str]:
    """The gap before each word, given as the models spell it and as it is shown.

    Words are spaced as if the ends of spans were not there, and those hug what they hold.
    """
    if not sentence.spans:
        return _of_words(spacing, sentence, output, words, shown)
    ends = sentence.ends
    places = [place for place, (_, source) in enumerate(output) if source not in ends]
    spellings = ([column[place] for place in places] for column in (words, shown))
    inner = _of_words(spacing, sentence, [output[place] for place in places], *spellings)
    gaps = [""] * len(output)
    for place, gap in zip(places, inner, strict=True):
        while place and output[place - 1].source in sentence.spans:
            place -= 1
        gaps[place] = gap
    _space_plain_text_markup(sentence, output, shown, gaps)
    return gaps


def _of_words(
    spacing: Spacing,
    sentence: Sentence,
    output: Sequence[OutputWord],
    words: list[str],
    shown: list[str],
) -> list[str]:
    gaps = spacing.gaps(words)
    if sentence.atoms:
        _part_atoms_from_letters(sentence, output, shown, gaps)
    if DIGIT.search(sentence.typed):
        _part_numbers(shown, gaps)
    _keep_spacing_of_copies(sentence, output, shown, gaps)
    return gaps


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
