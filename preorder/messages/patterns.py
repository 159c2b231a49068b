"""The one table of what, in a bare text, is more than words.

Each pattern starts at a boundary, or stops at the next character that could start it again, so a
search takes linear time on any text.
"""

import re
from enum import StrEnum, auto
from functools import cache, lru_cache

import regex

from preorder.messages.masks import ALL_MASKS


class Kind(StrEnum):
    FIELD = auto()  # of a format string or a template
    FRAME = auto()  # an ICU plural or select, whose branches are messages
    LINK = auto()
    LITERAL = auto()  # a path, option, piece of code, key chord, date or time
    IDENTIFIER = auto()
    SYMBOL = auto()
    TAG = auto()  # one that stands alone
    OPENING = auto()
    CLOSING = auto()
    WORD = auto()  # stays whole, and is then a word like any other


# Where a file says that a message is one of these, every % starts a field.
PRINTF_SYNTAXES = frozenset(
    "c objc python java-printf javascript php perl ruby lua tcl awk go d elisp".split()
)
_QT_SYNTAXES = frozenset(("qt", "qt-plural", "kde", "kde-kuit"))

_SIZE = r"(?:\d{1,3}|\*(?:\d\d?\$)?)"
_LENGTH = r"(?:(?:hh?|ll?|[LqjzZt])(?=[diouxXneEfFgGaAcs])|[EO](?=[A-Za-z]))"
_CONVERSION = rf"{_SIZE}?(?:\.{_SIZE}?)?(?:<PRI\w{{1,12}}>|{_LENGTH}?[A-Za-z@])"
_NAMED = r"(?:\([^()%\n]{1,100}\)|\d\d?\$|<(?!PRI)\w{1,50}>)"
_FLAGS = r"[-+#0'^_:]{0,4}"
_QT = r"%L?(?:n|\d\d?)"
_BRACED = r"\{[^{}\s\\]{0,100}(?:[,:] ?(?:[^{}\n]{1,60}|[^{}\n]{0,9}\{\w{0,30}\}[^{}\n]{0,9}))?\}"

_SIMPLE_FIELD = r"%(?:\(\w++\)|[\d$.]*+)[A-Za-z]?|\$?\{\{? ?[^\s{}]*+ ?\}\}?|\$\w"  # inside a path

_ATTRIBUTES = r"""(?:\s(?:[^<>"]|"[^"<]*+"|"){0,2000}+)?"""
_TAG_NAME = r"[A-Za-z][A-Za-z0-9_:.-]{0,50}+"
OPENING_TAG = rf"<(?:{_TAG_NAME}{_ATTRIBUTES}|\d{{1,3}})(?<!/)>"
CLOSING_TAG = rf"</(?:{_TAG_NAME}|\d{{1,3}})\s{{0,9}}>"
LONE_TAG = rf"<(?:{_TAG_NAME}/|{_TAG_NAME}{_ATTRIBUTES}(?<=/)|\d{{1,3}} ?/)>"

_PICTURE = r"\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]"
UNSPACED_LETTERS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}ー"
_UNSPACED = UNSPACED_LETTERS + r"\p{Hangul}"  # Korean's particles touch a name too
_MODIFIER = "(?:Ctrl|CTRL|Control|Strg|Alt|ALT|Shift|SHIFT|Cmd|Command|Option|Meta|Super|Win)"
_TEXT_ROLES = "guilabel|menuselection|term|dfn|abbr|emphasis|strong|sub|sup|title"

# No atom starts in these, so the search passes over them at once.
_PLAIN_WORDS = r"(?:\p{L}[\p{Ll}\p{M}]{0,50}+[,.]?\s)++(*SKIP)(*FAIL)"
# Most lines have none of these, and are spared the search.
_HINTS = (
    re.compile(
        r"[%{}$<@&*_`~\[\\/#\x1b]|[.:+](?<=\w.)[^\s\"')]|-(?<!\w-)[-\w]|-(?<=\w-)\w+-\d|-\d+-"
        r"|-(?<=[lLt]-)\w\d*\b|\.[a-z]|\(\)|[A-Z](?<=[a-z].)|0x"
    ),
    regex.compile(
        r"[⟦\u20e3\u202a-\u202e\u2066-\u2069\p{Extended_Pictographic}\p{Regional_Indicator}]"
        r"|[\xa0\u202f\u2009]\d"
    ),
)


def may_hold_markup(text: str) -> bool:
    return bool(_HINTS[0].search(text) or (not text.isascii() and _HINTS[1].search(text)))


@lru_cache(64)
def fields(syntax: str | None) -> str:
    if syntax in PRINTF_SYNTAXES:
        printf = [rf"%{_NAMED}?[-+#0' I]{{0,4}}{_CONVERSION}"]
    else:  # 100%sure is no field, and neither is the space of `50% done` a flag
        printf = [rf"(?:%{_NAMED}|(?<!\d)%){_FLAGS}{_CONVERSION}", r"%[sd](?![a-z])"]
    return "|".join(
        [
            r"%%(?:[A-Za-z](?![A-Za-z]))?|%L\d\d?",
            *[_QT] * (syntax in _QT_SYNTAXES),
            *[r"%[A-Z][A-Z_]{2,50}%"] * (syntax is None),
            *printf,
            rf"(?<!\d){_QT}(?![.,]?\d)",
            r"\{\{[^{}]{1,200}\}\}|\{%[^{}]{1,200}%\}|\{ [$-][\w.-]{1,100} \}",
            rf"[$%#]?{_BRACED}|\{{ \}}|\{{\{{|\}}\}}",
            r"(?<![A-Za-z])\$[A-Za-z_][A-Za-z0-9_]{0,100}\$?|\$\([\w .-]{1,100}\)",
            r"\[X\d{1,6}X\]|@[A-Z_]{2,50}@",
            *["#"] * (syntax == "icu-plural"),
        ]
    )


def _span(opening: str, inside: str, closing: str) -> str:
    return f"(?<opening_end>{opening}){inside}(?<closing_end>{closing})"


def table(syntax: str | None, spaced: bool) -> regex.Pattern[str]:
    """A group for each `Kind`, and `span` for markup whose two ends are found together.

    In a language that is not `spaced`, its own letters end a link, path or name.
    """
    return _table(fields(syntax), spaced)


@cache
def _table(any_field: str, spaced: bool) -> regex.Pattern[str]:
    w = r"\w" if spaced else rf"[\w--[{_UNSPACED}]]"
    field, start = f"(?:{any_field})", f"(?<!{w})"
    in_url = r"[^\s<>\"`()\u2018-\u201f\u3000-\u303f\uff00-\uffef\u202a-\u202e\u2066-\u2069"
    in_url += "]" if spaced else f"{_UNSPACED}]"
    url_rest = rf"(?:{_SIMPLE_FIELD}|{in_url}|\({in_url}{{0,200}}\)){{1,2000}}(?<![.,;:!?'\]*»।،])"
    name = rf"(?:{w}|[-.+@~*]|{_SIMPLE_FIELD}){{1,255}}(?<![.*])"
    folders = r"(?:[^\s\\]{1,99}+(?: [A-Z(][^\s\\]{0,99}+){0,3}\\{1,2}){0,50}"
    dotted = rf"(?<![-.]){w}[-{w}]++(?:\.[-{w}]++(?=\.{w}))*+"
    rows = {
        Kind.FRAME: [r"\{\s*\w{1,100}\s*,\s*(?:plural|selectordinal|select)\s*,"],
        "span": [
            _span(r"(?<![A-Za-z0-9\]])!?\[", r"[^\[\]]+", r"\]\((?:[^()]|\([^()]*+\))*+\)"),
            _span(r"(?<![A-Za-z0-9\]])\[", r"[^\[\]]+", r"\]\[[\w .-]*+\]"),
            _span(r"(?::[\w:-]{1,30}:)?`(?!\s)", r"[^`<>]+?", r"\s?<[^`<>]++>`_{0,2}"),
            _span(f":(?:{_TEXT_ROLES}):`", "[^`]+", "`"),
            _span(r"(?<![*A-Za-z0-9])\*\*\*(?=[^\s*])", r"[^*]+", r"(?<!\s)\*\*\*"),
            _span(
                r"(?<![*A-Za-z0-9])\*\*(?=[^\s*])",
                r"(?>[^*]|\*\w[^*]*+\*|\*(?!\*))+?",
                r"(?<!\s)\*\*",
            ),
            _span(
                r"(?<![*A-Za-z0-9/])\*(?=[^\s*.,/])",
                r"(?:[^*]|\*\*[^*]++\*\*)+?",
                r"(?<![\s(])\*(?![*A-Za-z0-9])",
            ),
            _span(r"(?<!\w)__(?=[^\s_]++\s)", r"[^_]+", r"(?<!\s)__(?!\w)"),
            _span(r"(?<!\w)_(?=[^\s_])", r"[^_]+", r"(?<!\s)_(?!\w)"),
            _span(r"(?<!~)~~(?=[^\s~])", r"[^~]+", r"(?<!\s)~~"),
        ],
        Kind.LINK: [
            r"<(?:[a-z]{2,16}://|[^\s<>@]{1,64}+@)[^\s<>]++>",
            r"(?<![A-Za-z0-9])[a-z][a-z0-9+]{1,15}://(?![^\s,)])",
            rf"(?<![A-Za-z0-9])(?:[a-z][a-z0-9+]{{1,15}}://|www\.|mailto:){url_rest}",
            rf"(?<![.+-]){start}[.+{w}-]{{1,64}}+@[{w}-]{{1,63}}(?:\.[{w}-]{{1,63}}){{1,8}}",
            rf"{start}{dotted}\.[a-z]{{2,10}}(?::\d{{1,5}})?/(?:{url_rest})?",
        ],
        Kind.LITERAL: [
            r"<(?<code>code|kbd|samp|tt|script|style)\b[^<>]*+>[^<]*+</\g<code>>",
            r"(?<!`)(?:```[^`]++```|``(?:[^`]|`(?!`))++``)",
            r"(?::[\w:-]{1,30}:)?`(?!\s)[^`]++`(?![A-Za-z0-9%-])_{0,2}",
            rf"(?<![/.~*)\]<>}}%]){start}(?:~|\.\.?)?(?:/{name})+/?",
            rf"(?<![/.-]){start}(?:[{w}.-]++/){{1,50}}[{w}-]++(?:\.[a-z][a-z0-9]{{0,9}})+(?!{w})",
            rf"(?<!\\){start}(?:[A-Za-z]:\\{{1,2}}|\\\\{{1,3}}(?={w})){folders}(?:{name})?",
            rf"(?<!\\){start}[A-Z][A-Z_]++(?:\\{{1,2}}{name})+",
            rf"(?<!-){start}--[A-Za-z][A-Za-z0-9_-]*+(?:=(?:{_SIMPLE_FIELD}|[{w}/,-])++|\[=[{w}-]++\])?",
            r"(?<![^\s(\['\"‘“|/,])-[A-Za-z]{1,2}(?![\w'-])",
            rf"(?<![A-Za-z+])(?:{_MODIFIER}\+){{1,4}}(?:[A-Za-z0-9]++|[^\s\w])",
            r"(?<![A-Za-z-])(?:Ctrl|CTRL|Control|Alt)-(?:F\d\d?|[A-Za-z])(?![A-Za-z])",
            r"(?<![^\s(\['\"])(?:\*\.\*|\*)?\.[a-z][a-z0-9]{0,9}(?:\.[a-z0-9]{1,9}){0,3}(?![A-Za-z0-9_])",
            r"(?<![\w-])[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
            r"(?<![\d.,:/-])\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d++)?)?(?:Z|[-+]\d\d:?\d\d)?",
            r"(?<![\d.,:/-])\d++(?:(?:-\d++){2,}|(?:[:/]\d++)+(?:[.,]\d++)?)",
            r"(?<![A-Za-z\d.,])(?!\d{1,3}(?:\.\d{3})++(?![.\d]\d))v?\d++(?:\.\d++){2,}(?:[:/]\d++)?",
            r"(?<![A-Za-z0-9])0x[0-9a-fA-F]++|<(?:\.\.\.|…)?>",
        ],
        Kind.FIELD: [
            r"<%[^<>]{1,200}%>|<%[\w$()]{1,50}>",
            rf"{field}(?:[-/:.=_]{{0,2}}{field}){{0,20}}",
        ],
        Kind.IDENTIFIER: [
            rf"{start}{dotted}(?<!\W\d+|^\d+)\.(?:[a-z_]|[A-Z][a-z]++[A-Z]){w}*+(?:\(\))?",
            rf"(?<!::){start}{w}++(?:(?:::{w}++)++(?:\(\))?|\(\))",
            rf"(?<!\d[.,]){start}(?=_*+[^\W_])(?=[{w}--_]*+_){w}++",
            rf"{start}[a-z]{{2,}}+[A-Z][a-z]{w}*+",
        ],
        Kind.TAG: [LONE_TAG, r"<!--(?:(?!<!--|-->).)*+-->|<[!?][A-Za-z][^<>]*+>|\x1b\[[\d;]*+m"],
        Kind.OPENING: [OPENING_TAG, r"[\u202a\u202b\u202d\u202e\u2066-\u2068]"],
        Kind.CLOSING: [CLOSING_TAG, r"[\u202c\u2069]"],
        Kind.WORD: [
            r"&(?:amp|apos|quot|lt|gt|#124|#91|#93);",  # as Moses escapes text
            r"(?<![\d.,\xa0\u202f\u2009])\d{1,3}(?:[\xa0\u202f\u2009]\d{3})++(?:[.,]\d++)?(?!\d)",
        ],
        Kind.SYMBOL: [
            r"&(?:[A-Za-z][\w.]{1,30}|#x?[0-9A-Fa-f]{1,6});",
            r"\p{Regional_Indicator}{2}|[0-9#*]\ufe0f?\u20e3",
            rf"(?=\p{{Emoji_Presentation}}|{_PICTURE}|.\u200d){_PICTURE}*(?:\u200d{_PICTURE}*){{0,9}}",
            "|".join(ALL_MASKS),  # text that looks like a mask is copied like any other atom
        ],
    }
    groups = (f"(?<{kind}>{'|'.join(patterns)})" for kind, patterns in rows.items())
    return regex.compile("|".join([_PLAIN_WORDS, *groups]), regex.V1 | regex.DOTALL)


@lru_cache(64)
def code(syntax: str | None) -> regex.Pattern[str]:
    """Only what a program reads wherever it stands: fields and tags."""
    return regex.compile(f"{fields(syntax)}|{LONE_TAG}|{OPENING_TAG}|{CLOSING_TAG}", regex.V1)


_IN_ORDER = regex.compile(
    rf"%%|%L\d|%{_NAMED}"
    rf"|(?<by_place>%(?!L?n|m)[-+#0' I]{{0,4}}{_CONVERSION}|\{{(?:[!:][^{{}}]*+)?\}})"
)


def fields_in_order(text: str) -> list[str]:
    """The fields, such as `%s` and `{}`, that get their arguments by their places."""
    return [found[0] for found in _IN_ORDER.finditer(text) if found["by_place"]]
