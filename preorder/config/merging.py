"""Laying one level of the config over another."""

from collections.abc import Mapping
from typing import Any

from preorder.config.schema import Pair

_NEVER_MERGED = ("train", "dev", "test", "parser", "target_parser", "output")


def merged(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """Key by key. A section left empty, as when its lines are commented out, is not given."""
    result = {key: value for key, value in below.items() if not _is_empty_section(key, value)}
    for key, value in above.items():
        if isinstance(value, dict) and key not in _NEVER_MERGED:
            under = result.get(key)
            result[key] = merged(under, value) if isinstance(under, dict) else value
        elif not _is_empty_section(key, value):
            result[key] = value
    return result


def _is_empty_section(key: str, value: Any) -> bool:
    field = Pair.model_fields.get(key)
    return value is None and field is not None and field.default is not None
