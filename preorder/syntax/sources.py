"""Where the settings say that a parser comes from. Light enough for the Snakefile to import."""

import os
import re
import runpy
from importlib import import_module
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.files import COMPRESSIONS
from preorder.syntax.settings import ParserSettings

FOLDER_KIND = "parser"
COMPACT = "compact"
SPACED_WORDS = "spaced_words"  # in a folder's details: the model reads words between spaces
_BACKENDS = (COMPACT, "stanza", "spacy")
_LIBRARIES = {
    "stanza": "Stanza and PyTorch: pip install 'stanza>=1.15,<1.16'",
    "spacy": "spaCy: pip install spacy",
}
# Stanza's table of default treebanks names these, but its 1.15 catalog offers no parser for them.
_UNPUBLISHED = set(
    """as bor ckb egy frm ht multilingual my naq oc olo pa pro say sdh swl uz wuu yi yrl
    zza""".split()
)


def backend_module(backend: str) -> str:
    if backend not in _BACKENDS:
        raise PreorderError(f"this release has no parser back end {backend!r}: upgrade preorder")
    return f"preorder.syntax.{backend}_backend"


def import_backend(backend: str) -> ModuleType:
    try:
        return import_module(backend_module(backend))
    except ModuleNotFoundError as error:
        if backend not in _LIBRARIES:
            raise
        raise _not_installed(backend, error.name) from error


def _not_installed(backend: str, module: str | None) -> PreorderError:
    return PreorderError(f"{module} is not installed, and this parser needs {_LIBRARIES[backend]}")


def new_details(backend: str, language: str) -> dict[str, Any]:
    """For a new parser folder. Korean treebanks, unlike our tokens, keep particles on words."""
    spaced = {SPACED_WORDS: True} if stanza_language(language) in ("ko", "kor") else {}
    return {"backend": backend, "language": language, **spaced}


def ways_out(language: str) -> str:
    """The end of a message about a pretrained parser that cannot be had."""
    english = stanza_language(language) in ("en", "eng")
    compact = "set `parser: {model: compact}`, the English parser that comes with preorder; "
    return (
        f"use the system `contextual`, which needs no parser; {compact if english else ''}"
        "or train one with parser.treebank"
    )


def code_modules(settings: ParserSettings) -> list[str]:
    """The modules imported by name for these settings, which `code_digest` cannot find itself."""
    if settings.treebank:
        return [backend_module(COMPACT)]
    if folder := model_folder(settings):
        return [backend_module(storage.load(folder, FOLDER_KIND).details["backend"])]
    return [backend_module(settings.backend)]


def input_files(settings: ParserSettings) -> list[Path]:
    """The files that the parser is made from. A folder's manifest changes with any of its files."""
    if settings.treebank:
        return [file for file in treebank_files(settings.treebank) if file]
    folder = model_folder(settings)
    return [folder / storage.MANIFEST] if folder else []


def model_folder(settings: ParserSettings) -> Path | None:
    """The finished parser folder that `model` names, if it names one."""
    if settings.model == COMPACT:
        return Path(__file__).with_name(COMPACT)
    if settings.model is None:
        return None
    path = Path(settings.model).expanduser()
    is_path = "/" in settings.model or os.sep in settings.model
    return path if is_path or (path / storage.MANIFEST).is_file() else None


def treebank_files(treebank: str) -> tuple[Path, Path | None]:
    """The training file, and the dev file if a stem has one."""
    stem = Path(treebank).expanduser()
    if stem.is_file():
        return stem, None

    def find(split: str) -> Path | None:
        names = (Path(f"{stem}-{split}.conllu{suffix}") for suffix in ("", *COMPRESSIONS))
        return next((name for name in names if name.is_file()), None)

    if train := find("train"):
        return train, find("dev")
    raise PreorderError(
        f"parser.treebank: neither {stem} nor {stem}-train.conllu is a file. "
        "Name a CoNLL-U file, or the part of its name before -train.conllu"
    )


def stanza_language(language: str) -> str:
    """Stanza's name for a language or locale code."""
    base, *rest = re.split("[-_@]", language.lower())
    if base == "zh":
        traditional = "hans" not in rest and {"hant", "tw", "hk", "mo"} & set(rest)
        return "zh-hant" if traditional else "zh-hans"
    return "nb" if base == "no" else base


def problems(settings: ParserSettings, language: str) -> list[str]:
    """The mistakes that can be found before any work, each with its fix."""
    try:
        check(settings, language)
    except PreorderError as error:
        return [str(error)]
    return []


def check(settings: ParserSettings, language: str) -> None:
    if settings.treebank:
        if settings.model or settings.backend != "stanza":
            raise PreorderError(
                "parser.treebank trains a new Stanza model: remove parser.model and parser.backend"
            )
        treebank_files(settings.treebank)
    elif folder := model_folder(settings):
        _check_folder(folder, settings, language)
    elif settings.backend == "spacy":
        _check_spacy(settings.model)
    elif settings.model is None and not _is_pretrained(language):
        raise PreorderError(
            f"Stanza has no pretrained parser for {language!r}: {ways_out(language)}"
        )


def _check_folder(folder: Path, settings: ParserSettings, language: str) -> None:
    try:
        details = storage.load(folder, FOLDER_KIND).details
    except PreorderError as error:
        raise PreorderError(f"parser.model must name a parser folder, but {error}") from error
    if stanza_language(details["language"]) != stanza_language(language):
        raise PreorderError(
            f"parser.model: {settings.model} parses {details['language']!r}, not {language!r}. "
            "Leave it out for Stanza's pretrained model, or train one with parser.treebank"
        )
    if details["backend"] == "spacy":
        require_spacy()


def require_spacy() -> None:
    if not find_spec("spacy"):
        raise _not_installed("spacy", "spacy")


def _check_spacy(model: str | None) -> None:
    require_spacy()
    if model is None:
        raise PreorderError("parser.backend: spacy needs a parser.model, such as en_core_web_sm")
    if not (model.isidentifier() and find_spec(model)):
        raise PreorderError(
            f"parser.model: spaCy's {model} is not installed: python -m spacy download {model}"
        )


def _is_pretrained(language: str) -> bool:
    if not find_spec("stanza"):
        raise _not_installed("stanza", "stanza")
    name = stanza_language(language)
    name = _stanza_table("models/common/constant.py", "lang2lcode").get(name, name)  # se is sme
    treebanks = _stanza_table("resources/default_packages.py", "default_treebanks")
    return name in treebanks and name not in _UNPUBLISHED


def _stanza_table(file: str, name: str) -> dict[str, str]:
    """Read one file alone: importing Stanza's package takes seconds."""
    return runpy.run_path(str(distribution("stanza").locate_file(f"stanza/{file}")))[name]
