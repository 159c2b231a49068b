"""Reading a `moses.ini` of a plain phrase-based model."""

import logging
import math
from pathlib import Path
from typing import NamedTuple

from preorder.core.errors import LineError, PreorderError
from preorder.core.files import read_lines
from preorder.decode.features import Weights
from preorder.decode.settings import MAX_DISTORTION_LIMIT, MAX_STACK_SIZE, SearchSettings
from preorder.model import moses_options
from preorder.phrases.moses_reader import ORIENTATION_COLUMNS
from preorder.phrases.settings import Reordering

log = logging.getLogger(__name__)

# Moses's feature functions, and the names that their weights have here.
_FEATURES = {
    "PhraseDictionaryMemory": "translation",
    "LexicalReordering": "reordering",
    "Distortion": "distortion",
    "KENLM": "language_model",
    "SRILM": "language_model",
    "IRSTLM": "language_model",
    "WordPenalty": "word_penalty",
    "PhrasePenalty": "phrase_penalty",
    "UnknownWordPenalty": "copied",
}
_REORDERINGS: dict[str, Reordering] = {
    "hier-mslr-bidirectional-fe": "hier-mslr",
    "wbe-msd-bidirectional-fe": "wbe-msd",
    "phrase-msd-bidirectional-fe": "wbe-msd",  # trained otherwise, but decoded alike
    "msd-bidirectional-fe": "wbe-msd",
}
_DEFAULT_STACK_SIZE, _DEFAULT_TABLE_LIMIT, _DEFAULT_PHRASE_LENGTH = 200, 20, 20
_NO_EQUIVALENT = "it has no equivalent here. Remove it to import the model without it"

Section = list[tuple[int, str]]  # lines with their numbers


class MosesModel(NamedTuple):
    phrase_table: Path
    reordering_table: Path | None
    reordering: Reordering
    arpa: Path
    weights: Weights
    search: SearchSettings
    max_phrase_length: int  # Moses never looks up a longer source phrase
    max_lm_order: int | None  # nor a longer n-gram


class _Feature(NamedTuple):
    line: int
    kind: str
    name: str
    options: dict[str, str]


def read_moses_ini(path: Path) -> MosesModel:
    sections = _sections(path)
    features = _features(path, sections.get("feature", []))
    for needed, kind in (("translation", "PhraseDictionaryMemory"), ("language_model", "KENLM")):
        if needed not in features:
            raise PreorderError(f"{path} has no {kind} line under [feature]")
    table, orientations = features["translation"], features.get("reordering")
    reordering = _reordering(path, orientations) if orientations else "none"

    lm = features["language_model"]
    # KenLM always reads a file's longest n-grams.
    has_order = lm.kind != "KENLM" and "order" in lm.options
    return MosesModel(
        _file(path, table),
        _file(path, orientations) if orientations else None,
        reordering,
        _file(path, lm),
        _weights(path, sections.get("weight", []), features, reordering),
        _search(path, sections, table),
        _setting(path, sections.get("max-phrase-length", []), _DEFAULT_PHRASE_LENGTH),
        _setting(path, [(lm.line, lm.options["order"])], 0) if has_order else None,
    )


def _search(path: Path, sections: dict[str, Section], table: _Feature) -> SearchSettings:
    limit = _setting(path, sections.get("distortion-limit", []), -1)
    if not 0 <= limit <= MAX_DISTORTION_LIMIT:
        wanted = "no limit" if limit < 0 else limit
        limit = MAX_DISTORTION_LIMIT
        message = "%s: [distortion-limit] becomes %d, which equals %s in lines of up to %d words"
        log.warning(message, path, limit, wanted, limit)
    stack_size = _setting(path, sections.get("stack", []), _DEFAULT_STACK_SIZE)
    if not 0 < stack_size <= MAX_STACK_SIZE:
        raise LineError(
            path,
            sections["stack"][0][0],
            f"cannot import [stack] {stack_size}: a stack here always has a limit, so give one "
            f"from 1 to {MAX_STACK_SIZE:,}",
        )
    table_limit = table.options.get("table-limit", str(_DEFAULT_TABLE_LIMIT))
    return SearchSettings(
        distortion_limit=limit,
        stack_size=stack_size,
        table_limit=max(0, _setting(path, [(table.line, table_limit)], 0)),  # unsigned in Moses
    )


def _sections(path: Path) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    headings: dict[str, int] = {}
    current: Section | None = None
    for number, line in enumerate(read_lines(path), 1):
        line = line.partition("#")[0].strip()
        if line.startswith("["):
            if not line.endswith("]"):
                raise LineError(path, number, f"{line!r}: a [name] must be alone on its line")
            current = sections.setdefault(line[1:-1], [])
            headings.setdefault(line[1:-1], number)
        elif line:
            if current is None:
                raise LineError(path, number, "expected a section's name, such as [feature]")
            current.append((number, line))
    for name, section in sections.items():
        _check_section(path, headings[name], name, [" ".join(line.split()) for _, line in section])
    return sections


def _check_section(path: Path, line: int, name: str, values: list[str]) -> None:
    if name in moses_options.READ_SECTIONS or name in moses_options.HARMLESS_SECTIONS:
        return
    value = ", ".join(values)
    if value.lower() in map(str.lower, moses_options.NEUTRAL_SECTIONS.get(name, ())):
        return
    if name in moses_options.SEARCH_SECTIONS or (
        name == "search-algorithm" and value in moses_options.SEARCH_ALGORITHMS
    ):
        message = "%s: [%s] is not used: it changes no score, and only [stack] bounds the search"
        log.warning(message, path, name)
    elif name in ("ttable-file", "lmodel-file", "distortion-file"):
        problem = "convert this old format with Moses's `convert-moses-ini-to-v2.perl`"
        raise LineError(path, line, f"cannot import [{name}]: {problem}")
    else:
        raise LineError(
            path, line, f"cannot import {f'[{name}] {value}'.strip()}: {_NO_EQUIVALENT}"
        )


def _features(path: Path, section: Section) -> dict[str, _Feature]:
    features: dict[str, _Feature] = {}
    for number, line in section:
        kind, *fields = line.split()
        options = {key: value for key, _, value in (field.partition("=") for field in fields)}
        if kind not in _FEATURES:
            problem = f"cannot import {kind}: the tables must be text, and the features among"
            raise LineError(path, number, f"{problem} {', '.join(_FEATURES)}")
        if _FEATURES[kind] in features:
            raise LineError(path, number, f"cannot import a second {kind}")
        if any(value != "0" for key, value in options.items() if key.endswith("factor")):
            raise LineError(path, number, "cannot import a factored model")
        for key, value in options.items():
            if not (
                key in moses_options.ACCEPTED_OPTIONS
                or key.endswith("factor")
                or value.lower() in moses_options.NEUTRAL_OPTIONS.get(key, ())
            ):
                raise LineError(path, number, f"cannot import {key}={value}: {_NO_EQUIVALENT}")
        features[_FEATURES[kind]] = _Feature(number, kind, options.get("name", f"{kind}0"), options)
    return features


def _reordering(path: Path, feature: _Feature) -> Reordering:
    name = feature.options.get("type", "").removesuffix("-allff")
    if name not in _REORDERINGS:
        problem = f"cannot import the reordering type {name!r}, only {', '.join(_REORDERINGS)}"
        raise LineError(path, feature.line, problem)
    return _REORDERINGS[name]


def _file(path: Path, feature: _Feature) -> Path:
    """Paths are taken from the ini's folder, or else from the working one, and may omit `.gz`."""
    name = feature.options.get("path", "")
    for file in (path.parent / name, path.parent / f"{name}.gz", Path(name), Path(f"{name}.gz")):
        if file.is_file():
            return file
    raise LineError(path, feature.line, f"the file {name!r} does not exist")


def _setting(path: Path, section: Section, default: int) -> int:
    for number, line in section:
        try:
            return int(line)
        except ValueError:
            raise LineError(path, number, f"{line!r} is not a whole number") from None
    return default


def _weights(
    path: Path, section: Section, features: dict[str, _Feature], reordering: Reordering
) -> Weights:
    given = {line.partition("=")[0].strip(): (number, line) for number, line in section}
    counts = {"translation": 4, "reordering": 6 if reordering == "wbe-msd" else 8}
    for name, (number, _) in given.items():
        if all(feature.name != name for feature in features.values()):
            raise LineError(path, number, f"{name} has no line under [feature]")
    weights: Weights = {"copied": [1.0]}
    fifth = 0.0
    for role, feature in features.items():
        if feature.name not in given:
            if role == "copied":
                continue
            raise LineError(path, feature.line, f"{feature.name} has no line under [weight]")
        number, line = given[feature.name]
        try:
            weights[role] = [float(field) for field in line.partition("=")[2].split()]
        except ValueError:
            weights[role] = []
        if role == "translation" and len(weights[role]) == 5:
            # Early tables have a fifth score of e, which is the phrase penalty.
            fifth = weights[role].pop()
        count = counts.get(role, 1)
        if len(weights[role]) != count or not all(map(math.isfinite, [*weights[role], fifth])):
            raise LineError(path, number, f"expected {count} numbers for {feature.name}")
    weights["phrase_penalty"] = [weights.get("phrase_penalty", [0.0])[0] + fifth]
    if reordering == "wbe-msd":
        weights["reordering"] = [
            weights["reordering"][column] for column in ORIENTATION_COLUMNS[reordering]
        ]
    return {"reordering": [0.0] * 8, "distortion": [0.0], "word_penalty": [0.0]} | weights
