"""Naming a text's language with CLD2, which says so when it cannot tell."""

import pycld2

from preorder.corpus.languages import base_language

_CLD2_CODES = {"he": "iw", "jv": "jw", "nb": "no", "fil": "tl", "yue": "zh"}
_NAMES = {
    code: name.replace("_", " ").title()
    for name, code in pycld2.LANGUAGES
    if name in pycld2.DETECTED_LANGUAGES and "-" not in code
}
# Languages that pass for each other. Galician passes for two that do not.
_RELATIVES = [
    set(group.split())
    for group in (
        "no nn da sv",
        "hr bs sr sl",
        "sr mk bg",
        "cs sk",
        "id ms jw su",
        "hi mr ne bh sa",
        "bn as",
        "es gl",
        "pt gl",
        "ca oc",
        "it co",
        "nl af",
        "en sco",
        "ia ie",
        "ht crs mfe",
        "fa ps ku sd ks ur",
        "tr az",
        "tt ba",
        "bo dz",
        "am ti",
        "iw yi",
        "tl ceb war",
        "rw rn",
        "zu xh ss nr",
        "st tn nso",
    )
]


def accepted_as(language: str) -> set[str]:
    """What `identify` may say of text in a language. Empty if CLD2 does not know the language."""
    code = base_language(language)
    code = _CLD2_CODES.get(code, code)
    if code not in _NAMES:
        return set()
    return {code}.union(*(group for group in _RELATIVES if code in group))


def identify(words: str) -> list[str]:
    """The languages in a text, the main one first, or none if in doubt.

    CLD2 raises an error at control characters, so give it only words and spaces.
    """
    reliable, _, found = pycld2.detect(words, isPlainText=True)
    codes = [base_language(code) for _, code, _, _ in found]
    return [code for code in codes if code in _NAMES] if reliable and codes[0] in _NAMES else []


def language_name(code: str) -> str:
    return _NAMES[code]
