"""Tokens that must reach the output unchanged. The models see a mask in place of each."""

from functools import lru_cache

import regex

VALUE, LINK, OPENING_TAG, CLOSING_TAG = "⟦value⟧", "⟦link⟧", "⟦tag⟧", "⟦/tag⟧"
MASKS = frozenset((VALUE, LINK, OPENING_TAG, CLOSING_TAG))
SPACE_STAND_IN = "␣"  # for white space inside a tag, since no token may hold any

# Repeats are bounded, so that a search takes linear time on any line.
_CONVERSION = r"[-+#0]?(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:ll?|hh?|z)?[sdiufFeEgGxXorcp@]"
_FIELD_FORMAT = r"(?:![rsa])?(?::[^{}\s]{0,20})?"
_IN_ORDER = rf"(?<!\d)%{_CONVERSION}|%[sd](?![a-z])|\{{{_FIELD_FORMAT}\}}"
_TAG_BODY = r"[A-Za-z][A-Za-z0-9_:.-]{0,50}(?:[\s␣][^<>=]{1,100}=[^<>]{1,1000}?)?[\s␣]?"
_PICTURE = r"\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]"
_URL_PART = (
    r"[^\s<>\"()\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\u2018-\u201f\u3000-\u30ff\uff00-\uffef]"
)
_PATTERNS = {
    LINK: (
        rf"(?:(?:https?|s?ftp|file)://|(?<![A-Za-z0-9])www\.)"
        rf"(?:{_URL_PART}|\({_URL_PART}{{0,200}}\)[sd]?){{1,2000}}(?<![.,;:!?'\]»।،])",
        r"(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){1,8}",
    ),
    VALUE: (
        rf"%(?:\([\w.-]{{1,100}}\)|\d{{1,2}}\$){_CONVERSION}|%%",
        _IN_ORDER,
        r"\{\{[\s␣]?[\w.|-]{1,100}[\s␣]?\}\}",
        rf"[$%]?\{{[\w.\[\]]{{1,100}}{_FIELD_FORMAT}\}}|\{{\{{|\}}\}}",
        r"(?<![A-Za-z])\$[A-Za-z_][A-Za-z0-9_]{1,100}",
        rf"<{_TAG_BODY}/>",
        r"\p{Regional_Indicator}{2}|[0-9#*]\ufe0f?\u20e3",
        rf"(?=\p{{Emoji_Presentation}}|{_PICTURE}|.\u200d){_PICTURE}*(?:\u200d{_PICTURE}*){{0,9}}",
        "|".join(sorted(MASKS)),  # text that looks like a mask is restored like any placeholder
    ),
    OPENING_TAG: (rf"<{_TAG_BODY}>",),
    CLOSING_TAG: (rf"</{_TAG_BODY}>",),
}
_KINDS = {mask: regex.compile("|".join(patterns)) for mask, patterns in _PATTERNS.items()}
_ENTITY = r"&(?:[A-Za-z]{2,10}|#x?[0-9A-Fa-f]{1,6});"  # stays whole, and is an ordinary word
_WHOLE = regex.compile(f"({'|'.join(kind.pattern for kind in _KINDS.values())}|{_ENTITY})")
_HINT = regex.compile(r"[%{}$<@&⟦\u20e3\p{Extended_Pictographic}\p{Regional_Indicator}]|://|www\.")
_POSITIONAL = regex.compile(_IN_ORDER)


def is_mask(word: str) -> bool:
    return word in MASKS


@lru_cache(1 << 18)
def masked(token: str) -> str:
    """The token's mask if it is a placeholder, else the token."""
    if token.isalnum():
        return token
    return next((mask for mask, kind in _KINDS.items() if kind.fullmatch(token)), token)


def is_positional(placeholder: str) -> bool:
    """Whether it is or holds a field, such as `%s` or `{}`, that gets its argument by place."""
    return bool(_POSITIONAL.search(placeholder))


def split_at_placeholders(line: str) -> list[str]:
    """Plain text at even places, and what must stay whole at odd ones."""
    return _WHOLE.split(line) if _HINT.search(line) else [line]
