"""Plural forms, each known by the numbers that take it."""

import gettext
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from babel import Locale, localedata
from babel.messages.plurals import get_plural

from preorder.corpus.languages import parse_locale

_NUMBERS = (*range(1, 202), 1_000_000, 0)  # French and Spanish have a form for millions
_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_RULE = re.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")


class Form(NamedTuple):
    numbers: tuple[
        int, ...
    ]  # some that take it, the usual first; none if it is for fractions alone

    def wording(
        self, singular: str, plural: str, translation: str | None = None
    ) -> tuple[str, int]:
        """The source that this form translates, and the number to show in it.

        Russian's first form serves 21 as well as 1, so it cannot be a translation of `One file`.
        """
        first, *others = self.numbers or (0,)
        if first != 1:
            return plural, first
        if others and _fields(singular) < _fields(plural if translation is None else translation):
            return plural, others[0]
        return singular, 1


def _fields(text: str) -> int:
    return sum(map(text.count, "%{$"))


@lru_cache(256)
def gettext_forms(rule: str) -> tuple[Form, ...]:
    """From the value of a `Plural-Forms` header; none if it is missing or wrong."""
    if not (found := _RULE.search(rule)):
        return ()
    try:
        return tuple(_forms(gettext.c2py(found[2]), range(int(found[1]))).values())
    except ValueError, ZeroDivisionError:
        return ()


@lru_cache(1 << 12)
def form_of(number: int, language: str) -> int:
    """Which of a language's usual forms a whole number takes."""
    number = number if number in _NUMBERS else 100 + number % 100
    forms = enumerate(gettext_forms(gettext_rule(language)))
    return next((index for index, form in forms if number in form.numbers), 0)


def gettext_rule(language: str) -> str:
    """The usual `Plural-Forms` of a language; empty if it is unknown."""
    return str(get_plural(locale)) if (locale := _cldr_locale(language)) else ""


@lru_cache(256)
def cldr_forms(language: str, ordinal: bool = False) -> dict[str, Form]:
    """By category, in CLDR's order; none if the language is unknown."""
    if not (locale := _cldr_locale(language)):
        return {}
    rule = locale.ordinal_form if ordinal else locale.plural_form
    return _forms(rule, (name for name in _CATEGORIES if name in {*rule.tags, "other"}))


def _forms(select: Callable[[int], object], keys: Iterable) -> dict:
    chosen = {number: select(number) for number in _NUMBERS}
    return {key: Form(tuple(n for n in _NUMBERS if chosen[n] == key)) for key in keys}


def _cldr_locale(language: str) -> Locale | None:
    parsed = parse_locale(language)
    names = (f"{parsed.language}_{parsed.region}", parsed.language)
    known = (name for name in names if not name.startswith("und") and localedata.exists(name))
    return next(map(Locale.parse, known), None)
