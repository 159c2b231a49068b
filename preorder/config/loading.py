"""From the config as YAML gives it to checked pairs, with every mistake reported at once."""

import copy
import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from preorder.align.problems import problems as aligner_problems
from preorder.config.schema import NAME, Pair, as_name
from preorder.config.systems import SYSTEMS
from preorder.core.errors import PreorderError
from preorder.corpus.checks import problems as corpus_problems
from preorder.corpus.languages import Languages
from preorder.corpus.settings import Corpus
from preorder.decode.settings import GRAPHS_ARE_MONOTONE
from preorder.evaluate.languages import (
    TOKENIZER_IMPORTS,
    metric_tokenizer,
    missing_metric_tokenizer,
)
from preorder.syntax.sources import problems as parser_problems

_NEVER_MERGED = ("train", "dev", "test", "parser", "target_parser")
_RESERVED_PAIRS = ("downloads", "texts", "parsers", "logs", "tables")  # folders beside the pairs'
_RESERVED_SETS = ("dev", "gold")
_TWO_LANGUAGES = re.compile(r"([a-z]{2,3})-([a-z]{2,3}(?:[-_][A-Z]\w+)?)")


def load_pairs(
    config: Mapping[str, Any], check_files: bool = True, origins: Sequence[Path] = ()
) -> dict[str, Pair]:
    """`origins` are the files that the config was read from."""
    shared = {key: value for key, value in config.items() if key != "pairs"}
    if not isinstance(config.get("pairs"), dict) or not config["pairs"]:
        raise PreorderError(
            "the config needs `pairs`, with at least one such as "
            "`en-ja: {train: data/train, dev: data/dev, test: data/test}`"
        )
    pairs, mistakes = {}, [mistake for path in origins for mistake in _repeated_keys(path)]
    for key, own in config["pairs"].items():
        name, own = str(as_name(key)), own or {}
        if not re.fullmatch(NAME, name) or name in _RESERVED_PAIRS:
            mistakes.append(f"pairs.{name}: rename it, with letters, digits, `-` and `_` only")
        if not isinstance(own, dict):
            mistakes.append(f"pairs.{name}: expected settings such as `train`, not {own!r}")
            continue
        pair = _validate(name, shared, own, mistakes)
        if pair:
            pairs[name] = pair
        if pair and check_files:
            mistakes += [f"pairs.{name}: {problem}" for problem in _problems(pair)]
    if mistakes:
        listed = "".join(f"\n  - {mistake}" for mistake in dict.fromkeys(mistakes))
        raise PreorderError(f"the config needs fixing:{listed}")
    return pairs


def _repeated_keys(path: Path) -> Iterator[str]:
    """YAML keeps only the last of two equal keys, which would silently drop a pair or a setting."""
    pending = [yaml.compose(path.read_bytes(), yaml.SafeLoader)]
    while pending:
        if isinstance(node := pending.pop(), yaml.MappingNode):
            lines: dict[str, int] = {}
            for key, value in node.value:
                line = key.start_mark.line + 1
                if (first := lines.get(str(key.value))) and key.value != "<<":
                    yield f"{path}, line {line}: `{key.value}` is on line {first} too: join the two"
                lines[str(key.value)] = line
                pending.append(value)


def _validate(
    name: str, shared: dict[str, Any], own: dict[str, Any], mistakes: list[str]
) -> Pair | None:
    """Note each mistake, and go on without the settings at fault, so as to find the other ones."""
    match = _TWO_LANGUAGES.fullmatch(name)
    languages = {"source": match[1], "target": match[2]} if match else {}
    values = copy.deepcopy(_merge(languages | shared, own))
    try:
        return Pair.model_validate(values)
    except ValidationError as error:
        faults = error.errors()
    for fault in faults:
        place = fault["loc"]
        in_pair = fault["type"] == "missing" or _depth(own, place) >= _depth(shared, place)
        path = ".".join(str(key) for key in place if isinstance(key, str) and key != "[key]")
        mistakes.append(f"{f'pairs.{name}.' if in_pair else ''}{path}: {_advice(fault)}")
    for fault in faults:
        _drop(values, fault["loc"])
    try:
        return Pair.model_validate(values)
    except ValidationError:
        return None


def _merge(shared: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A section left empty, as when its lines are commented out, counts as not given."""
    merged = {key: value for key, value in shared.items() if not _is_empty_section(key, value)}
    for key, value in own.items():
        if isinstance(value, dict) and isinstance(merged.get(key), dict):
            merged[key] = value if key in _NEVER_MERGED else _merge(merged[key], value)
        elif not _is_empty_section(key, value):
            merged[key] = value
    return merged


def _is_empty_section(key: str, value: Any) -> bool:
    field = Pair.model_fields.get(key)
    return value is None and field is not None and field.default is not None


def _depth(values: Any, place: Sequence[int | str]) -> int:
    """How many keys of a path the values have."""
    if place and isinstance(values, dict) and place[0] in values:
        return 1 + _depth(values[place[0]], place[1:])
    return 0


def _drop(values: dict[Any, Any], place: Sequence[int | str]) -> None:
    if depth := _depth(values, place):
        for key in place[: depth - 1]:
            values = values[key]
        del values[place[depth - 1]]


def _advice(fault: ErrorDetails) -> str:
    *section, key = fault["loc"]
    match fault["type"]:
        case "extra_forbidden":
            known = list(_section(section).model_fields)
            if close := difflib.get_close_matches(str(key), known, 1):
                return f"there is no such setting. Did you mean `{close[0]}`?"
            return f"there is no such setting. Choose from {', '.join(known)}"
        case "missing" if key in ("source", "target"):
            return "give this language's code, or name the pair like `en-ja`"
        case "missing":
            return "give a corpus, such as `data/train` for data/train.en and data/train.ja"
        case "value_error":
            return fault["msg"].removeprefix("Value error, ")
        case "string_pattern_mismatch" if key == "[key]":
            return "rename it, with letters, digits, `-` and `_` only"
    return f"{fault['msg'].replace('Input should', 'it should')}, not {fault['input']!r}"


def _section(place: Sequence[int | str]) -> type[BaseModel]:
    section: type[BaseModel] = Pair
    for key in place:
        default = section.model_fields["parser" if key == "target_parser" else str(key)].default
        if not isinstance(default, BaseModel):
            return Corpus
        section = type(default)
    return section


def _problems(pair: Pair) -> Iterator[str]:
    sets = [pair.dev, *pair.test.values(), *([Corpus(path=pair.gold)] if pair.gold else [])]
    yield from corpus_problems(pair.train, sets, Languages(pair.source, pair.target), pair)
    if any(map(pair.needs_parser, pair.systems)):
        yield from parser_problems(pair.parser, pair.source)
    if pair.target_parser:
        yield from parser_problems(pair.target_parser, pair.target)
    for system, limits in pair.decoding.distortion_limits.items():
        if SYSTEMS[system].graph and any(limits):
            yield f"{GRAPHS_ARE_MONOTONE}: take `{system}` out of `decoding.distortion_limits`"
    scoring = TOKENIZER_IMPORTS.get(metric_tokenizer(pair.target, pair.pretokenized), ())
    if pair.test and not all(map(find_spec, scoring)):
        yield missing_metric_tokenizer(pair.target)
    yield from aligner_problems(pair.alignment)
    files = [
        *(("monolingual", file) for file in pair.monolingual),
        ("gold", pair.gold and f"{pair.gold}.align"),
        ("links", pair.links),
        ("trees", pair.trees),
        ("lm.arpa", pair.lm.arpa),
    ]
    for setting, file in files:
        if file and not Path(file).expanduser().is_file():
            yield f"{file} does not exist: check `{setting}`"
    if pair.lm.arpa and pair.monolingual:
        yield "`lm.arpa` is used as it is, so `monolingual` would be ignored: remove one"
    for name in pair.test.keys() & set(_RESERVED_SETS):
        yield f"a test set cannot be named `{name}`: rename it"
