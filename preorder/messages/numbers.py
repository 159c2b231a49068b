"""The values of numbers, however their digits are written, grouped or scaled."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from preorder.messages.characters import NO_BREAK_SPACES, STAND_INS

_GROUPING = ",.，．\u066b\u066c" + "".join([*NO_BREAK_SPACES, *STAND_INS])
NUMBER = re.compile(rf"\d+(?:[{_GROUPING}]\d+)*")
DIGIT = re.compile(r"\d")
_SEPARATOR = re.compile(f"[{_GROUPING}]")
_THOUSANDS = re.compile(r"(?!0)\d{1,3}(?:(\D)(?:\d\d\1)*\d{3}(?:\1\d{3})*)(?:(?!\1)\D(\d+))?")

# The words for each power of ten. A `?` marks one that is as often another word.
_SCALES = {
    "en": {3: "thousand", 5: "lakh", 6: "million", 7: "crore", 9: "billion", 12: "trillion"},
    "de": {
        3: "tausend",
        6: "million millionen mio",
        9: "milliarde milliarden mrd",
        12: "billionen",
    },
    "nl": {3: "duizend", 6: "miljoen", 9: "miljard", 12: "biljoen"},
    "fr": {3: "mille", 6: "million millions", 9: "milliard milliards"},
    "es": {3: "mil", 6: "millón millones", 12: "billón billones"},
    "pt": {3: "mil", 6: "milhão milhões", 9: "bilhão bilhões"},
    "it": {3: "mila", 6: "milione milioni", 9: "miliardo miliardi"},
    "pl": {3: "tys tysiące tysięcy", 6: "mln milion miliony milionów", 9: "mld miliardów"},
    "ru": {3: "тыс тысячи тысяч", 6: "млн миллион миллиона миллионов", 9: "млрд миллиардов"},
    "ar": {3: "ألف? آلاف?", 6: "مليون ملايين", 9: "مليار مليارات"},
    "hi": {3: "हजार हज़ार", 5: "लाख", 6: "मिलियन", 7: "करोड़", 9: "अरब? बिलियन"},
    "ja": {2: "百?", 3: "千?", 4: "万", 6: "百万", 7: "千万", 8: "億", 12: "兆?"},
    "zh": {2: "百?", 3: "千?", 4: "万 萬", 6: "百万 百萬", 7: "千万? 千萬?", 8: "亿 億", 9: "十亿"},
    "ko": {2: "백?", 3: "천?", 4: "만?", 6: "백만", 7: "천만", 8: "억"},
}
_EXACT = Context(prec=100)


class Scale(NamedTuple):
    power: int
    is_sure: bool


@cache
def scale_words(language: str) -> dict[str, Scale]:
    """In lower case, for a base language."""
    return {
        unicodedata.normalize("NFC", word.rstrip("?")): Scale(power, not word.endswith("?"))
        for power, words in _SCALES.get(language, {}).items()
        for word in words.split()
    }


@lru_cache(1 << 16)
def value(number: str) -> str:
    """For a match of `NUMBER`: `1000` for `1,000`, `1.000` and `１０００`; `1.5` for `1,5`."""
    digits = DIGIT.sub(lambda digit: str(int(digit[0])), number)
    if grouped := _THOUSANDS.fullmatch(digits):
        whole = digits[: grouped.start(2) - 1] if grouped[2] else digits
        return _SEPARATOR.sub("", whole) + (f".{grouped[2]}" if grouped[2] else "")
    return _SEPARATOR.sub(".", digits)


def values(text: str) -> list[str]:
    return list(map(value, NUMBER.findall(text)))


class Quantity(NamedTuple):
    """A number with the scale words after it: `1.5 million` or `1万5000`."""

    digits: str  # the value of its first number; empty for scale words alone
    total: str
    scale: Scale | None  # the last


def quantities(words: Sequence[str], language: str) -> Iterator[Quantity]:
    """Of words, in which a number may be part of a longer one such as `3rd`."""
    scales = scale_words(language)
    terms: list[tuple[str, int]] = []  # each a value and its power of ten
    scale = None
    for word in [*words, ""]:
        found, own_scale = values(word), scales.get(word.lower().rstrip("."))
        if own_scale:
            digits, power = terms.pop() if terms else ("", 0)
            terms, scale = [*terms, (digits, power + own_scale.power)], own_scale
            continue
        is_plain = bool(NUMBER.fullmatch(word)) and found[0].count(".") < 2 and len(word) < 30
        goes_on = is_plain and terms and all(terms[-1]) and len(found[0]) <= terms[-1][1]
        if terms and not goes_on:
            total = sum(Decimal(digits or 1).scaleb(power, _EXACT) for digits, power in terms)
            yield Quantity(terms[0][0], _plain(Decimal(total)) if scale else terms[0][0], scale)
            terms, scale = [], None
        if is_plain:
            terms.append((found[0], 0))
        else:
            yield from (Quantity(each, each, None) for each in found)


def _plain(number: Decimal) -> str:
    return f"{number.normalize(_EXACT):f}"
