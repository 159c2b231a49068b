"""The check that every output must pass. It reads the two texts, and trusts nothing else."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache

from preorder.messages import numbers, patterns
from preorder.messages.atoms import Atom, pair_ends
from preorder.messages.patterns import Kind


def fault(
    source: str,
    output: str,
    atoms: Collection[Atom],
    languages: tuple[str, str],
    syntax: str | None = None,
) -> str | None:
    """What the output has changed that it must not, if anything. The languages are base ones."""
    if source.strip() and not output.strip():
        return "it is empty"
    if atoms or syntax or "<" in output:
        before, after = (patterns.code(syntax).findall(text) for text in (source, output))
        if Counter(before) != Counter(after):
            return "its fields or tags differ"
        if _in_order(before) != _in_order(after):
            return "its fields would take other arguments"
        if _pairs(before) != _pairs(after):
            return "its tags pair up otherwise"
        if syntax in patterns.PRINTF_SYNTAXES and source.count("%") != output.count("%"):
            return "it has a stray %"
    if atoms and (lost := _lost(atoms, output)):
        return f"it lacks {lost}"
    if numbers.DIGIT.search(source) and not _keeps_numbers(source, output, languages):
        return "its numbers differ"
    return None


def _in_order(code: list[str]) -> list[str]:
    return [field for each in code for field in patterns.fields_in_order(each)]


def _pairs(code: list[str]) -> Counter[tuple[str, str]]:
    tags = {
        place: Atom.of(text, Kind.CLOSING if text[1] == "/" else Kind.OPENING)
        for place, text in enumerate(code)
        if text[0] == "<" and text[-2] != "/"
    }
    return Counter((code[start], code[stop]) for start, stop in pair_ends(tags).items())


def _lost(atoms: Collection[Atom], output: str) -> str | None:
    """Atoms seldom move far, so each is sought from near where the last was found."""
    place, sought = 0, Counter(atom.text for atom in atoms)
    if len(sought) < 100:
        return next((text for text, count in sought.items() if output.count(text) < count), None)
    for text in sought:
        found = output.find(text, max(0, place - 5000))
        if (place := found if found >= 0 else output.find(text)) < 0:
            return text
    return None


def _keeps_numbers(source: str, output: str, languages: tuple[str, str]) -> bool:
    """A scale word that is unknown, or has moved away from its number, is taken on trust."""
    before, after = map(_quantities, (source, output), languages, strict=True)
    totals = [Counter(each.total for each in side) for side in (before, after)]
    if not (missing := totals[0] - totals[1]):
        return True
    spare = totals[1] - totals[0]
    unscaled = (each for each in after if not (each.scale and each.scale.is_sure))
    doubtful = Counter(each.digits for each in unscaled if spare[each.total])
    needed = Counter({each.digits: missing[each.total] for each in before})
    return +needed <= doubtful


def _quantities(text: str, language: str) -> list[numbers.Quantity]:
    runs, units = _runs(language)
    found: list[numbers.Quantity] = []
    for run in runs.findall(text):
        if run.isascii() and run.isdigit():
            found.append(numbers.Quantity(run, run, None))
        else:
            found += numbers.quantities(units.findall(run), language)
    return found


@cache
def _runs(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Patterns for numbers with their scale words, and for each of those alone."""
    scales = sorted(numbers.scale_words(language), key=len, reverse=True)
    spelt = (word if word[0] > "\u2e7f" else rf"{word}(?!\w)" for word in scales)
    number, scale = numbers.NUMBER.pattern, f"(?i:{'|'.join(spelt) or '(?!)'})"
    run = rf"{number}(?:\s?{scale}(?:\s?{number})?)*"
    return re.compile(run), re.compile(f"{number}|{scale}")
