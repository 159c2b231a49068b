"""Mistakes in a config's text, in its writer's terms."""

import difflib
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml
from pydantic import BaseModel
from pydantic_core import ErrorDetails

from preorder.config.schema import Pair, SystemSettings
from preorder.corpus.settings import Corpus

RENAME = "rename it, with letters, digits, `-` and `_` only"


def repeated_keys(path: Path) -> Iterator[str]:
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


def described(fault: ErrorDetails, root: type[BaseModel]) -> str:
    """`lm.ordr: there is no such setting...`, for a fault that pydantic found in a `root`."""
    path = ".".join(key for key in fault["loc"] if isinstance(key, str) and key != "[key]")
    return f"{path}: {_advice(fault, root)}"


def _advice(fault: ErrorDetails, root: type[BaseModel]) -> str:
    *section, key = fault["loc"]
    match fault["type"]:
        case "extra_forbidden" if section or root is Pair:
            return _no_such_setting(str(key), list(_section(root, section).model_fields))
        case "extra_forbidden" if root is not SystemSettings:
            return "a system with an `output` is not built here, so it takes no settings"
        case "extra_forbidden" if key in Pair.model_fields:
            return "all of a pair's systems share this setting: to vary it, add another pair"
        case "extra_forbidden":
            return _no_such_setting(str(key), ["base", "output", *root.model_fields])
        case "missing" if key in ("source", "target"):
            return "give this language's code, or name the pair like `en-ja`"
        case "missing":
            return "give a corpus, such as `data/train` for data/train.en and data/train.ja"
        case "value_error":
            return fault["msg"].removeprefix("Value error, ")
        case "string_pattern_mismatch" if key == "[key]":
            return RENAME
    return f"{fault['msg'].replace('Input should', 'it should')}, not {fault['input']!r}"


def _no_such_setting(key: str, known: list[str]) -> str:
    if close := difflib.get_close_matches(key, known, 1):
        return f"there is no such setting. Did you mean `{close[0]}`?"
    return f"there is no such setting. Choose from {', '.join(known)}"


def _section(section: type[BaseModel], place: Sequence[int | str]) -> type[BaseModel]:
    for key in place:
        default = section.model_fields["parser" if key == "target_parser" else str(key)].default
        if not isinstance(default, BaseModel):
            return Corpus
        section = type(default)
    return section
