"""The escapes that Moses's tokenizer gives to characters that its formats reserve."""

import re

_ESCAPES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}
_TRANSLATION = str.maketrans(_ESCAPES)
_CHARACTERS = {escaped: character for character, escaped in _ESCAPES.items()}
_CHARACTERS |= {"&bar;": "|", "&bra;": "[", "&ket;": "]"}  # from early releases of Moses
_ESCAPED = re.compile("|".join(_CHARACTERS))


def escape(text: str) -> str:
    return text.translate(_TRANSLATION)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: _CHARACTERS[match[0]], text)
