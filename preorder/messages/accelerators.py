"""The mark before a label's keyboard letter, as in `_Open` and `De&lete`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import regex

from preorder.messages.atoms import Found
from preorder.messages.patterns import Kind

_MAX_LABEL = 120  # characters
_CANDIDATE = regex.compile(
    r" ?\((?<mark>[_&])(?<letter>[A-Za-z0-9])\)"
    r"|(?<![\w&])(?<before>\p{L}*+)(?<mark>[_&])(?<after>(?<letter>\p{L})[\p{L}\p{M}]*+)(?![\w&;(])"
)
_ENDING = frozenset(".:：…?？!！。")


class Accelerator(NamedTuple):
    mark: str
    letter: str


def take_accelerator(
    text: str, atoms: Sequence[Found], is_word: Callable[[str], bool]
) -> tuple[str, Accelerator | None]:
    """The text without the mark, if exactly one of its `_` and `&` is an accelerator's."""
    if len(text) > _MAX_LABEL:
        return text, None
    taken = {
        start + offset
        for start, atom in atoms
        if atom.kind != Kind.IDENTIFIER or "." in atom.text
        for offset in range(len(atom.text))
    }
    found = [
        match
        for match in _CANDIDATE.finditer(text)
        if match.start("mark") not in taken and _marks_a_letter(match, is_word)
    ]
    if len(found) != 1:
        return text, None
    (match,) = found
    start, stop = match.span("mark") if match["after"] else match.span()
    return text[:start] + text[stop:], Accelerator(match["mark"], match["letter"])


def _marks_a_letter(match: regex.Match[str], is_word: Callable[[str], bool]) -> bool:
    """Not so in `R&D`, `host_name` or `_private is not set.`"""
    before, after, text = match["before"], match["after"], match.string
    if after is None:
        return True
    if match["mark"] == "&":
        is_name = before and after[0].isupper()
        return not is_name or (len(before + after) > 3 and is_word(before + after))
    is_label = text.lstrip("_")[:1].isupper() and (text[-1] != "." or text.endswith("..."))
    if not before:
        return is_label or (after.istitle() and text[-1] != ".")
    if not (is_label and after.islower()):
        return False
    if before.istitle() and not (is_word(before) and is_word(after) and len(after) > 1):
        return True
    are_two_words = min(len(before), len(after)) > 1 and is_word(before) and is_word(after)
    return is_word(before + after) and not are_two_words


def put_accelerator(words: list[str], free: Sequence[int], accelerator: Accelerator) -> None:
    """Mark a letter in one of the `free` words: the same letter, or else one on any keyboard.

    A script without capitals is not typed with single keys, so it gets the letter in brackets.
    """
    mark, letter = accelerator
    letters = [
        (character.lower() != letter.lower(), not character.isascii(), offset > 0, place, offset)
        for place in free
        for offset, character in enumerate(words[place])
        if character.isupper() or character.islower()
    ]
    if letters:
        *_, place, offset = min(letters)
        words[place] = words[place][:offset] + mark + words[place][offset:]
    else:
        last = (at for at in reversed(range(len(words))) if not _ENDING.issuperset(words[at]))
        words[next(last, len(words) - 1)] += f"({mark}{letter.upper()})"
