"""Reading a `moses.ini` of a plain phrase-based model."""

import logging
import math
from pathlib import Path
from typing import NamedTuple

from preorder.core.errors import LineError, PreorderError
from preorder.core.files import read_lines
from preorder.decode.features import Weights
from preorder.decode.settings import MAX_DISTORTION_LIMIT, MAX_STACK_SIZE, SearchSettings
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
_DEFAULT_STACK_SIZE, _DEFAULT_TABLE_LIMIT = 200, 20

Section = list[tuple[int, str]]  # lines with their numbers


class MosesModel(NamedTuple):
    phrase_table: Path
    reordering_table: Path | None
    reordering: Reordering
    arpa: Path
    weights: Weights
    search: SearchSettings


class _Feature(NamedTuple):
    line: int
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

    limit = _setting(path, sections.get("distortion-limit", []), -1)
    if not 0 <= limit <= MAX_DISTORTION_LIMIT:
        log.warning("%s allows longer jumps than the limit of %d", path, MAX_DISTORTION_LIMIT)
        limit = MAX_DISTORTION_LIMIT
    stack_size = _setting(path, sections.get("stack", []), _DEFAULT_STACK_SIZE)
    table_limit = table.options.get("table-limit", str(_DEFAULT_TABLE_LIMIT))
    return MosesModel(
        _file(path, table),
        _file(path, orientations) if orientations else None,
        reordering,
        _file(path, features["language_model"]),
        _weights(path, sections.get("weight", []), features, reordering),
        SearchSettings(
            distortion_limit=limit,
            stack_size=min(max(stack_size, 1), MAX_STACK_SIZE),
            table_limit=max(0, _setting(path, [(table.line, table_limit)], 0)),
        ),
    )


def _sections(path: Path) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    current: Section = []
    for number, line in enumerate(read_lines(path), 1):
        line = line.partition("#")[0].strip()
        if line.startswith("[") and line.endswith("]"):
            current = sections.setdefault(line[1:-1], [])
        elif line:
            current.append((number, line))
    return sections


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
        features[_FEATURES[kind]] = _Feature(number, options.get("name", f"{kind}0"), options)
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
    weights: Weights = {"copied": [1.0]}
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
            weights["phrase_penalty"] = [weights[role].pop()]
        count = counts.get(role, 1)
        if len(weights[role]) != count or not all(map(math.isfinite, weights[role])):
            raise LineError(path, number, f"expected {count} numbers for {feature.name}")
    if reordering == "wbe-msd":
        weights["reordering"] = [
            weights["reordering"][column] for column in ORIENTATION_COLUMNS[reordering]
        ]
    return weights
