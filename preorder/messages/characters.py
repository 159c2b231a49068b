"""Differences that a reader cannot see."""

import re
import unicodedata
from typing import Literal

import regex

# Soft hyphens, zero-width spaces and direction marks. Joiners are spelling, as in Persian.
_INVISIBLE = re.compile("[\xad\u061c\u200b\u200e\u200f\u2060\ufeff]")
# Normalizing sorts each run of marks in quadratic time. No language has a run so long.
_MANY_MARKS = regex.compile(r"(\p{M}{30})")
_SHORT = 1000  # characters

NO_BREAK_SPACES = ("\xa0", "\u202f", "\u2009")
STAND_INS = "⍽␢⌴"  # for each of those inside a token, which may hold no white space
_HIDE = str.maketrans("".join(NO_BREAK_SPACES), STAND_INS)
_SHOW = re.compile(rf"(?<=\d)[{STAND_INS}](?=\d)")
BLANKS = r"\s\x00-\x1f\x7f-\x9f\ud800-\udfff"
_BLANK = re.compile(f"[{BLANKS}]")


def normalized(text: str, form: Literal["NFC", "NFKC"] = "NFC") -> str:
    parts = [text] if len(text) < _SHORT else _MANY_MARKS.split(text)
    return "".join([unicodedata.normalize(form, part) for part in parts])


def as_token(text: str) -> str:
    return _BLANK.sub("␣", text.translate(_HIDE))


def with_own_spaces(text: str) -> str:
    """Undo `as_token` inside numbers such as `10 000`, which are words of the models."""
    return _SHOW.sub(lambda stand_in: NO_BREAK_SPACES[STAND_INS.index(stand_in[0])], text)


def visible(text: str) -> str:
    return text if text.isascii() else _INVISIBLE.sub("", text)
