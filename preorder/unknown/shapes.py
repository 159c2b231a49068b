"""Which words may be guessed at all, and the classes by which the corpus decides on them."""

import unicodedata

import regex

LONGEST_WORD = 40  # letters
CAPITALIZED = " capitalized"
_LETTERS = regex.compile(rf"\p{{L}}[\p{{L}}\p{{M}}\u200c\u200d]{{1,{LONGEST_WORD - 1}}}")


def script_of(word: str) -> str:
    return unicodedata.name(word[0], "unnamed").split()[0].lower()


def shape_of(word: str) -> str | None:
    """Such as `latin capitalized`. A word with a digit, a symbol or an inner capital has none."""
    if not _LETTERS.fullmatch(word) or word[1:] != word[1:].lower():
        return None
    return script_of(word) + CAPITALIZED * word[0].isupper()


def ends_of(word: str) -> tuple[str, ...]:
    """Its first and its last letters, which tell most of whether it is a name."""
    word = word.lower()
    return f"{word[:1]}-", f"{word[:2]}-", f"-{word[-2:]}", f"-{word[-1:]}"
