"""Telling which language a request is in, with CLD2."""

from collections.abc import Sequence
from typing import NamedTuple

import pycld2
import regex

from preorder.corpus.languages import parse_locale

_SAMPLE_CHARACTERS = 10_000
_SURE_LETTERS = 100  # on less, CLD2 may call a wrong answer reliable
_MARKUP = regex.compile(r"<[^<>]{1,1000}>|&#?\w{1,10};")
_WORD = regex.compile(r"[\p{L}\p{M}]+")  # CLD2 raises an error at control characters
_UNICODE_SCRIPTS = {"Jpan": "Hani Hira Kana", "Kore": "Hang", "Hans": "Hani", "Hant": "Hani"}
_SECOND_SCRIPTS = {"sr": ["Latn"], "uz": ["Cyrl", "Arab"], "kk": ["Latn", "Arab"], "ku": ["Arab"]}


class Detected(NamedTuple):
    language: str
    confidence: float  # the share of the text that is in it, from 0 to 100


def detect(texts: Sequence[str], codes: Sequence[str]) -> list[Detected]:
    """The texts' languages, the main one first.

    Only a long text is found to be in a language outside `codes`. In doubt, the answer has no
    confidence, and is the code whose script fits best: English if it is one such, else the first.
    """
    words = " ".join(_WORD.findall(_MARKUP.sub(" ", " ".join(texts))[:_SAMPLE_CHARACTERS]))
    is_sure = len(words) >= _SURE_LETTERS and pycld2.detect(words, isPlainText=True)[0]
    by_script = sorted(
        codes, key=lambda code: (-_in_script(words, code), parse_locale(code).language != "en")
    )
    found = []
    for _, code, percent, _ in pycld2.detect(words, isPlainText=True, bestEffort=True)[2]:
        if code == "un" or code.startswith("xx"):  # unknown, or known only by its script
            continue
        served = next((each for each in by_script if _is_found(each, code, words)), None)
        if served or is_sure:
            found.append(Detected(served or _own_code(code, words), float(percent)))
    return found or [Detected(by_script[0], 0.0)]


def _is_found(code: str, cld2_code: str, words: str) -> bool:
    return parse_locale(code)[:2] == parse_locale(_own_code(cld2_code, words))[:2]


def _own_code(cld2_code: str, words: str) -> str:
    """CLD2 has one code for a language in any script, Chinese aside."""
    language, script, *_ = parse_locale(cld2_code)
    if language == "zh":
        return f"zh-{script}"
    spellings = [language, *(f"{language}-{each}" for each in _SECOND_SCRIPTS.get(language, ()))]
    return max(spellings, key=lambda code: _in_script(words, code))


def _in_script(words: str, code: str) -> int:
    """How many of the letters are in that language's script."""
    script = parse_locale(code).script
    letters = "".join(
        rf"\p{{Script={name}}}" for name in _UNICODE_SCRIPTS.get(script, script).split()
    )
    try:
        return len(regex.findall(f"[{letters}]", words))
    except regex.error:  # Unicode lacks some scripts that codes can name
        return 0
