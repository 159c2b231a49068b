"""Language codes, and the tokenizer that each one gets."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from preorder.core.errors import PreorderError

Side = Literal["source", "target"]
LANGUAGE_CODE = re.compile(r"[a-zA-Z]{2,3}([-_@][a-zA-Z0-9]{2,8})*")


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
    **dict.fromkeys(("zh", "cmn", "yue"), TokenizerChoice("chinese", "zh", ("rjieba",))),
    **dict.fromkeys(("th", "lo", "km", "my", "bo", "dz"), TokenizerChoice("unspaced")),
}


def tokenizer_choice(language: str) -> TokenizerChoice:
    return _TOKENIZERS.get(base_language(language), TokenizerChoice("moses"))


def tokenizer_module(language: str) -> str:
    """It is imported by name, so give it to `code_digest` too."""
    return f"preorder.corpus.tokenizers.{tokenizer_choice(language).module}"


def missing_tokenizer(language: str) -> str:
    extra = tokenizer_choice(language).extra
    return (
        f"the tokenizer for {language} is not installed: run `pip install '.[{extra}]'` in "
        "preorder's checkout, or set `pretokenized: true` if the text is tokenized"
    )


def base_language(code: str) -> str:
    """`pt` for `pt-BR`."""
    return _canonical(code).partition("-")[0]


def best_match(language: str, offered: Iterable[str], where: object) -> str | None:
    """Choose the same code, else its base language, else (for `ko`) the only locale (`ko_KR`)."""
    codes = {_canonical(code): code for code in offered if LANGUAGE_CODE.fullmatch(code)}
    wanted, base = _canonical(language), base_language(language)
    if exact := codes.get(wanted) or codes.get(base):
        return exact
    locales = sorted(code for name, code in codes.items() if name.startswith(f"{wanted}-"))
    if len(locales) > 1:
        raise PreorderError(
            f"{where} has {' and '.join(locales)}: give one as the pair's `source` or `target`, "
            f"in place of {language}"
        )
    return locales[0] if locales else None


def _canonical(code: str) -> str:
    return code.lower().replace("_", "-")
