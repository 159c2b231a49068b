"""How a rule calls its step: what is recorded to decide on reruns, and the command line."""

import hashlib
import json
import shlex
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel

from preorder.core.digest import code_digest

Section = TypeVar("Section", bound=BaseModel)


def within(settings: BaseModel, base: type[Section]) -> Section:
    """The part of some settings that a base class defines."""
    return base(**settings.model_dump(include=set(base.model_fields)))


def plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return value


def key(*values: object) -> str:
    """A name for work that is made from these values."""
    return hashlib.sha256(json.dumps(plain(values), sort_keys=True).encode()).hexdigest()[:10]


def recipe(command: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """A step's options and a digest of its code: it reruns exactly when this or an input changes.

    Two options are not passed on: `code` names the back ends that the step will import by name,
    and `data` is a checksum of the package's own files that it reads.
    """
    options = dict(options)
    modules = [f"preorder.stages.{command.replace('-', '_')}", *options.pop("code", [])]
    code = code_digest(*modules) + options.pop("data", "")
    return {"options": plain(options), "code": code}


def arguments(options: Mapping[str, Any], files: Iterable[tuple[str, Any]]) -> str:
    """Quoted `--name=value` words for a recipe's options, and for named inputs and outputs.

    Files named `reads` are left out: the step finds them through its options.
    """
    words = []
    for name, paths in files:
        if name != "reads":
            words += [(name, path) for path in ([paths] if isinstance(paths, str) else paths)]
    for name, value in options.items():
        for item in value if isinstance(value, list) else [value]:
            if item is not None:
                text = item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
                words.append((name, text))
    return shlex.join(f"--{name.replace('_', '-')}={value}" for name, value in words)
