"""From the config as YAML gives it to checked studies, with every mistake reported at once."""

import copy
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from preorder.config.merging import merged
from preorder.config.mistakes import RENAME, described, repeated_keys
from preorder.config.presets import PRESETS
from preorder.config.problems import problems
from preorder.config.schema import NAME, OutsideSystem, Pair, SystemSettings, as_name, named_systems
from preorder.config.study import Study
from preorder.config.systems import lineage_of, resolve
from preorder.core.errors import PreorderError

# Folders beside the pairs' and the systems', and rows of the table of crossings.
_RESERVED_PAIRS = ("steps", "texts", "logs", "tables")
_RESERVED_SYSTEMS = ("sets", "corpus", "none", "tree-oracle")
_TWO_LANGUAGES = re.compile(r"([a-z]{2,3})-([a-z]{2,3}(?:[-_][A-Z]\w+)?)")


def load_studies(
    config: Mapping[str, Any], check_files: bool = True, origins: Sequence[Path] = ()
) -> dict[str, Study]:
    """A study for each pair. `origins` are the files that the config was read from."""
    shared = {key: value for key, value in config.items() if key != "pairs"}
    if not isinstance(config.get("pairs"), dict) or not config["pairs"]:
        raise PreorderError(
            "the config needs `pairs`, with at least one such as "
            "`en-ja: {train: data/train, dev: data/dev, test: data/test}`"
        )
    levels = [shared, *config["pairs"].values()]
    known_systems = {*PRESETS, *(name for level in levels for name in _entries(level))}
    studies, mistakes = {}, [mistake for path in origins for mistake in repeated_keys(path)]
    for key, own in config["pairs"].items():
        name, own = str(as_name(key)), own or {}
        if not re.fullmatch(NAME, name):
            mistakes.append(f"pairs.{name}: {RENAME}")
        if name in _RESERVED_PAIRS:
            mistakes.append(f"pairs.{name}: the workflow has a folder of that name: rename it")
        if not isinstance(own, dict):
            mistakes.append(f"pairs.{name}: expected settings such as `train`, not {own!r}")
        elif pair := _validate(name, shared, own, mistakes):
            studies[name] = _study(name, pair, shared, own, mistakes)
            found = list(_unknown_systems(pair, known_systems))
            found += problems(studies[name]) if check_files else []
            mistakes += [f"pairs.{name}: {problem}" for problem in found]
    if mistakes:
        listed = "".join(f"\n  - {mistake}" for mistake in dict.fromkeys(mistakes))
        raise PreorderError(f"the config needs fixing:{listed}")
    return studies


def _validate(
    name: str, shared: dict[str, Any], own: dict[str, Any], mistakes: list[str]
) -> Pair | None:
    """Note each mistake, and go on without the settings at fault, so as to find the other ones."""
    match = _TWO_LANGUAGES.fullmatch(name)
    languages = {"source": match[1], "target": match[2]} if match else {}
    values = copy.deepcopy(merged(languages | shared, own))
    try:
        return Pair.model_validate(values)
    except ValidationError as error:
        faults = error.errors()
    for fault in faults:
        place = fault["loc"]
        in_pair = fault["type"] == "missing" or _depth(own, place) >= _depth(shared, place)
        mistakes.append(f"{f'pairs.{name}.' if in_pair else ''}{described(fault, Pair)}")
    for fault in faults:
        _drop(values, fault["loc"])
    try:
        return Pair.model_validate(values)
    except ValidationError:
        return None


def _study(
    name: str, pair: Pair, shared: dict[str, Any], own: dict[str, Any], mistakes: list[str]
) -> Study:
    """A pair's list of systems may pick among those that the top of the config defines."""
    entries = _entries(shared) | {each: entry for each, entry in pair.systems.items() if entry}
    study = Study(name, pair, {}, {})

    def where(system: str) -> str:
        return f"{f'pairs.{name}.' if system in _entries(own) else ''}systems.{system}"

    for system in pair.systems:
        if system in _RESERVED_SYSTEMS:
            mistakes.append(f"{where(system)}: that name stands for something else: rename it")
        root = OutsideSystem if "output" in entries.get(system, {}) else SystemSettings
        try:
            if root is OutsideSystem:
                study.outside[system] = OutsideSystem.model_validate(entries[system])
            else:
                study.systems[system] = resolve(system, pair, entries)
        except PreorderError as error:
            mistakes.append(f"{where(system)}: {error}")
        except ValidationError as error:
            lineage = [system] if root is OutsideSystem else lineage_of(system, entries)
            for fault in error.errors():
                depths = [_depth(entries.get(each), fault["loc"]) for each in lineage]
                writer = lineage[depths.index(max(depths))]
                mistakes.append(f"{where(writer)}.{described(fault, root)}")
    return study


def _entries(level: Any) -> dict[str, dict[str, Any]]:
    """The well-formed systems of one level of the config. `Pair` reports the others."""
    with suppress(ValueError):
        if isinstance(level, dict) and level.get("systems"):
            named = named_systems(level["systems"])
            return {name: entry for name, entry in named.items() if isinstance(entry, dict)}
    return {}


def _unknown_systems(pair: Pair, known: set[str]) -> Iterator[str]:
    for setting, names in {
        "decoding.distortion_limits": set(pair.decoding.distortion_limits),
        "ngrams.models": set(pair.ngrams.models),
    }.items():
        for name in sorted(names - known):
            yield f"`{setting}` names {name!r}, which is neither a preset nor under `systems`"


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
