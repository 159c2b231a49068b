"""Language codes, and the tokenizer that each one gets."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

import langcodes

from preorder.core.errors import PreorderError

Side = Literal["source", "target"]
LANGUAGE_CODE = re.compile(r"[a-zA-Z]{2,3}([-_][a-zA-Z0-9]{2,8})*(@[a-zA-Z0-9]{2,16})?")

# What BCP 47 lacks: the scripts of gettext's modifiers, as in `sr@latin`, and of old .NET codes.
_SCRIPT_WORDS = {
    **dict.fromkeys(("latin", "latn", "iqtelif"), "Latn"),
    **dict.fromkeys(("cyrillic", "cyrl"), "Cyrl"),
    **{"arabic": "Arab", "devanagari": "Deva", "shaw": "Shaw", "chs": "Hans", "cht": "Hant"},
}
_SCRIPT_WORD = re.compile(f"(?:{'|'.join(_SCRIPT_WORDS)})$")
_NO_MATCH = 8  # worse than any `_rank`


class Languages(NamedTuple):
    source: str
    target: str

    def of(self, side: Side) -> str:
        return self.source if side == "source" else self.target


class TokenizerChoice(NamedTuple):
    module: str  # in corpus.tokenizers
    extra: str = ""  # of this package, which installs `imports`
    imports: tuple[str, ...] = ()


_TOKENIZERS = {
    "ar": TokenizerChoice("arabic"),
    "ja": TokenizerChoice("japanese", "ja", ("fugashi", "unidic_lite")),
    "ko": TokenizerChoice("korean", "ko", ("mecab_ko",)),
    **dict.fromkeys(("zh", "yue"), TokenizerChoice("chinese", "zh", ("rjieba",))),
    **dict.fromkeys(("th", "lo", "km", "my", "bo", "dz"), TokenizerChoice("unspaced")),
}


def tokenizer_choice(language: str) -> TokenizerChoice:
    return _TOKENIZERS.get(base_language(language), TokenizerChoice("moses"))


def is_unspaced(language: str) -> bool:
    return tokenizer_choice(language).module in ("japanese", "chinese", "unspaced")


def tokenizer_module(language: str) -> str:
    """It is imported by name, so give it to `code_digest` too."""
    return f"preorder.corpus.tokenizers.{tokenizer_choice(language).module}"


def missing_tokenizer(language: str) -> str:
    extra = tokenizer_choice(language).extra
    return (
        f"the tokenizer for {language} is not installed: run `pip install '.[{extra}]'` in "
        "preorder's checkout, or set `pretokenized: true` if the text is tokenized"
    )


class Locale(NamedTuple):
    """What a code means, however it is spelt."""

    language: str
    script: str  # the usual one of its language and region, unless the code names another
    region: str = ""
    variant: str = ""


@lru_cache(1024)
def parse_locale(code: str) -> Locale:
    """Read BCP 47, ISO 639 or POSIX. Anything else is a language that equals only itself."""
    tag, _, modifier = code.strip().lower().partition("@")
    try:
        parsed = langcodes.Language.get(tag.partition(".")[0]).prefer_macrolanguage()
    except ValueError:
        return Locale(tag, "", "", modifier)
    variant = "".join([*(parsed.extlangs or ()), *(parsed.variants or ()), modifier])
    script = parsed.maximize().script or ""
    if word := _SCRIPT_WORD.search(variant):
        script, variant = _SCRIPT_WORDS[word[0]], variant[: word.start()]
    # CLDR keeps these apart, but files use them for the same text.
    language = "nb" if parsed.language == "no" else parsed.language or "und"
    return Locale(language, "Kore" if script == "Hang" else script, parsed.territory or "", variant)


@lru_cache(256)
def base_language(code: str) -> str:
    """`pt` for `pt-BR` and for `por`. Two letters stay as typed, as other tools have `tl`."""
    first = re.split("[-_@.]", code.lower())[0]
    if len(first) != 3 or not LANGUAGE_CODE.fullmatch(first):
        return first
    return langcodes.Language.get(first).prefer_macrolanguage().language or first


def same_language(first: str, second: str) -> bool:
    """Whether two codes name one language in one script. Their regions may differ."""
    return parse_locale(first)[:2] == parse_locale(second)[:2]


def best_match(language: str, offered: Iterable[str], where: object) -> str | None:
    """Choose the same locale, else a more general one, else the only more particular one.

    So `pt-BR` finds `pt`, and `ko` finds `ko_KR`. Another script or another region is never chosen.
    """
    ranks = {code: rank for code in offered if (rank := _rank(language, code))}
    best = min(ranks.values(), default=None)
    closest = sorted(code for code, rank in ranks.items() if rank == best)
    if len({parse_locale(code) for code in closest}) > 1:
        raise PreorderError(
            f"{where} has {' and '.join(closest)}: give one as the pair's `source` or `target`, "
            f"in place of {language}"
        )
    return closest[0] if closest else None


def match_pair(
    languages: Languages, offered: Iterable[str], where: object
) -> tuple[str | None, str | None]:
    """The `best_match` of each side, but never one code for both.

    The closer match chooses first, so that `en` to `en-GB` finds `en-US` and `en-GB`.
    """
    codes = list(offered)
    distances = [
        min(filter(None, (_rank(language, code) for code in codes)), default=_NO_MATCH)
        for language in languages
    ]
    step = -1 if distances[1] < distances[0] else 1
    first, second = languages[::step]
    taken = best_match(first, codes, where)
    other = best_match(second, (code for code in codes if code != taken), where)
    return (taken, other) if step == 1 else (other, taken)


def closer_side(code: str, languages: Languages) -> Side | None:
    """The side that a file's code stands for; None if it fits neither, or both as well."""
    source, target = (
        _rank(language, code) or _NO_MATCH + (not same_language(language, code))
        for language in languages
    )
    return None if source == target else "source" if source < target else "target"


@lru_cache(4096)
def _rank(language: str, code: str) -> int | None:
    """How well `code` serves for `language`, from 1, the best; None if it does not."""
    if not LANGUAGE_CODE.fullmatch(code) or not same_language(language, code):
        return None
    if code.lower().replace("_", "-") == language.lower().replace("_", "-"):
        return 1
    wanted, found = parse_locale(language), parse_locale(code)
    if found == wanted:
        return 2
    if found.region in ("", wanted.region) and found.variant in ("", wanted.variant):
        return 3 if found.variant else 4 if found.region else 5
    # `en@quot` and `ca@valencia` are found only by those who ask for them.
    other_variant = found.variant != wanted.variant and (wanted.variant or "@" in code)
    if other_variant or wanted.region not in ("", found.region):
        return None
    return 7 if found.variant != wanted.variant else 6
