"""White space that means something: the ends of a text, columns, paragraphs and wrapped lines."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

_FULL_LINE = 50  # characters; a line so long was probably broken for want of room
_LINE_ENDS = frozenset(".!?:;。！？：।؟")


class Layout(NamedTuple):
    """By the position of the token that follows. The text's end has the position after the last."""

    breaks: Mapping[int, str] = {}  # which no word crosses
    wraps: Mapping[int, str] = {}  # line breaks inside a sentence

    @staticmethod
    def of(tokens: Sequence[str], spaces: Mapping[int, str]) -> Layout:
        """`spaces` has all white space but single ordinary spaces between tokens."""
        breaks, wraps, line_start = {}, {}, 0
        for place, space in spaces.items():
            if place in (0, len(tokens)):
                breaks[place] = space
            elif space.count("\n") == 1 and _goes_on(tokens, line_start, place):
                wraps[place] = space
            elif len(space) > 1 or space in "\t\n\r\v\f\u2028\u2029" or not space.isspace():
                breaks[place] = space
            line_start = place if "\n" in space else line_start
        return Layout(breaks, wraps)


def _goes_on(tokens: Sequence[str], line_start: int, place: int) -> bool:
    last, following = tokens[place - 1], tokens[place]
    if last in _LINE_ENDS or following[0] in "-*•" or following[0].isdigit():
        return False
    is_full = sum(map(len, tokens[line_start:place])) + place - line_start > _FULL_LINE
    return is_full or last == "," or (following[0].islower() and place - line_start > 2)


def rewrap(words: Sequence[str], gaps: list[str], shares: Sequence[tuple[float, str]]) -> None:
    """Put each line break in the gap nearest to its share of the words' length.

    A gap is before its word. Only a text without spaces is broken where it has none.
    """
    ends = list(accumulate(map(len, words)))
    places = [at for at in range(1, len(words)) if gaps[at] == " "]
    if len(places) < len(words) // 4:
        places = [at for at in range(1, len(words)) if gaps[at] or not words[at].isascii()]
        places = [at for at in places if gaps[at] or words[at][:1].isalnum()]
    for share, space in shares:
        if not places:
            return
        nearest = bisect_left(places, share * ends[-1], key=lambda at: ends[at - 1])
        gaps[places.pop(min(nearest, len(places) - 1))] = space
