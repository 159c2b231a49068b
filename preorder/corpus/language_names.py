"""Languages' names, from CLDR. Babel is large, so translating does not import this module."""

import re
from functools import cache

import babel
from babel import localedata

from preorder.corpus.languages import LANGUAGE_CODE, Languages, base_language

_QUALIFIED = re.compile(r"(.{1,60}?)(?: ?[(\[,]| - )(.{1,60}?)[)\]]?")


def english_name(code: str) -> str:
    """`Portuguese (Brazil)` for `pt-BR`; the code itself if its language is unknown."""
    english = babel.Locale("en")
    language, *subtags = code.split("-")
    if language not in english.languages:
        return code
    qualifiers = {**english.scripts, **english.territories}
    details = ", ".join(qualifiers.get(subtag, subtag) for subtag in subtags)
    return english.languages[language] + (f" ({details})" if details else "")


def named_code(name: str, pair: Languages) -> str | None:
    """The code for `ja`, `Japanese`, `Chinese (Traditional)` or `German (de-AT)`.

    Names may be in English or in either language of the pair.
    """
    languages, qualifiers = _vocabulary(pair)
    name = name.casefold()
    if name in languages:
        return languages[name]
    if LANGUAGE_CODE.fullmatch(name):
        known = base_language(name) in (*map(base_language, pair), *languages.values())
        return name if known else None
    parts = _QUALIFIED.fullmatch(name)
    if not parts or parts[1] not in languages:
        return None
    language, details = languages[parts[1]], [each.strip() for each in parts[2].split(",")]
    if base_language(details[0]) == language and details[0] not in qualifiers:
        return details[0]
    subtags = [qualifiers.get(detail) for detail in details]
    return "-".join([language, *filter(None, subtags)]) if all(subtags) else None


@cache
def _vocabulary(pair: Languages) -> tuple[dict[str, str], dict[str, str]]:
    """The codes of languages, and those of scripts and regions, by their folded names."""
    languages: dict[str, str] = {}
    qualifiers: dict[str, str] = {}
    for speech in filter(localedata.exists, (*map(base_language, pair), "en")):
        locale = babel.Locale(speech)
        languages |= {name.casefold(): code for code, name in locale.languages.items()}
        for code, name in (*locale.scripts.items(), *locale.territories.items()):
            qualifiers |= {name.casefold(): code, code.casefold(): code}
    return languages, qualifiers | {"uk": "GB"}
