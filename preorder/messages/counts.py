"""Plural forms, which the models learn and choose from a number in place of the count's field."""

import re

_FIELD = re.compile(
    r"%\(\w+\)[sdiu]|%(?:\d+\$)?'?(?:ll?|[zjt])?[sdiu]|%L?[n1-9]|\{\{? ?\w* ?\}\}?|%\{\w+\}"
)


def with_count(source: str, target: str, count: int) -> tuple[str, str]:
    """A training pair for one plural form, with a number that takes it in place of the field."""
    field = next((each for each in _FIELD.findall(source) if each in target), None)
    if field is None:
        return source, target
    return source.replace(field, str(count), 1), target.replace(field, str(count), 1)
