"""Plural forms, which the models learn and choose from a number in place of the count's field."""

import re
from collections.abc import Iterable

from preorder.messages.atoms import Atom, find_atoms
from preorder.messages.patterns import Kind

# From the surest sign that a field holds the count, to the weakest.
_SIGNS = (
    re.compile(r"#|%L?n"),
    re.compile(r"\W+(?:\w*_)?(?:count|counter|n|num|number|total|amount)(?:\W.*)?", re.IGNORECASE),
    re.compile(r"\W+(?:n|num|number|count)_.*"),
    re.compile(r"%.*(?:[diu]|<PRI\w+>)|\{.*(?::[dn]|number.*)\}"),
)


def count_field(atoms: Iterable[Atom]) -> str | None:
    fields = [atom.text for atom in atoms if atom.kind == Kind.FIELD and atom.text != "%%"]
    for sign in _SIGNS:
        if found := next(filter(sign.fullmatch, fields), None):
            return found
    return fields[0] if len(set(fields)) == 1 else None


def with_count(source: str, target: str, count: int) -> tuple[str, str]:
    """A training pair for one plural form, with a number that takes it in place of the field."""
    field = count_field(atom for _, atom in find_atoms(source))
    first, second = (_replaced(side, field, str(count)) for side in (source, target))
    return (source, target) if second == target else (first, second)


def _replaced(text: str, field: str | None, number: str) -> str:
    for start, atom in reversed(find_atoms(text)):
        if atom.text == field:
            text = text[:start] + number + text[start + len(field) :]
    return text
