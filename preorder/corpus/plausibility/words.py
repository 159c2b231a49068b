"""The words that show a line's language."""

import regex

# Latin is cut from other scripts, since names and code touch the words of unspaced text.
_WORD = regex.compile(r"[\p{Latin}\p{M}]+|[[\p{L}\p{M}]--\p{Latin}]+", regex.V1)


def common_words(line: str) -> list[str]:
    """In lower case, with no digits or punctuation, and without those that may be names."""
    return [word.lower() for word in _WORD.findall(line) if not word.istitle()]
