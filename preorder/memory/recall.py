"""Choosing the approved translation of a text."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from preorder.corpus.languages import Languages, base_language
from preorder.memory.entries import Entry, Shelf, keys_of
from preorder.memory.wording import Wording, refilled
from preorder.messages import numbers, patterns
from preorder.messages.check import fault
from preorder.messages.message import JAVA, Message

# No dev set could fit these: its sentences are not in the memory.
_REFILLED, _IN_DOUBT = 0.95, 0.9
_POSITION = re.compile(r"%\d+\$")


class Recalled(NamedTuple):
    text: str
    confidence: float


class _Match(NamedTuple):
    """The greater is the better."""

    is_exact: bool
    context: int  # 2 for the same, 1 for none, and 0 for another
    agrees: bool  # whether its count and numbers take the same plural forms
    shelf: int
    corpus: int
    is_as_typed: bool
    entry: Entry


class Memory(NamedTuple):
    shelves: Sequence[Shelf]  # a later one wins
    languages: Languages

    def recall(self, text: str | Message) -> Recalled | None:
        """A `str` is one line, and so is its translation."""
        message = text.unescaped() if isinstance(text, Message) else Message(text)
        wording = Wording.of(message.text, self.languages.source)
        keys = keys_of(wording, message.context)
        own = 2 if message.context else 1
        for some in (keys[:own], keys[own:]):
            for match in sorted(self._matches(message, wording, some), key=_rank, reverse=True):
                if (target := self._target(match, message, wording)) is None:
                    continue
                target = _laid_out(target, match.entry.approved.source, text)
                is_sure = match.agrees and (match.context or not message.context)
                confidence = _IN_DOUBT if not is_sure else 1.0 if match.is_exact else _REFILLED
                target = target.replace("'", "''") if message.syntax == JAVA else target
                return Recalled(target, confidence)
        return None

    def _matches(self, message: Message, wording: Wording, keys: list[int]) -> Iterator[_Match]:
        for number, shelf in enumerate(self.shelves):
            for entry in {entry for key in keys for entry in shelf.entries(key)}:
                source, _, context, count, _ = entry.approved
                its = Wording.of(source, self.languages.source)
                is_exact = its.plain == wording.plain
                if not (is_exact or (its.template and its.template == wording.template)):
                    continue
                if len(its.fillers) != len(wording.fillers) or not self._fits(count, message.count):
                    continue
                agrees = (count is None) == (message.count is None) and all(
                    self._form(old.text) == self._form(new.text)
                    for old, new in zip(its.fillers, wording.fillers, strict=True)
                    if not old.atom and old.text != new.text
                )
                fit = 2 if (context or None) == (message.context or None) else int(not context)
                is_as_typed = (source, count) == (message.text, message.count)
                yield _Match(is_exact, fit, agrees, number, entry.precedence[0], is_as_typed, entry)

    def _fits(self, count: int | None, wanted: int | None) -> bool:
        """Where a language has several plurals, a text that names no form is none of them."""
        if wanted is None or count == wanted:
            return True
        if count is None:
            return len({self._form(str(number)) for number in (2, 3, 5, 11, 20, 21)}) == 1
        return self._form(str(count)) == self._form(str(wanted))

    def _form(self, number: str) -> int | None:
        from preorder.corpus.formats.plurals import form_of  # its tables are slow to load

        value = numbers.value(number)
        return form_of(int(value[-9:]), self.languages.target) if value.isdigit() else None

    def _target(self, match: _Match, message: Message, wording: Wording) -> str | None:
        source, target, *_ = match.entry.approved
        if match.is_exact:
            is_declared = message.syntax and message.count is None  # a plural may omit its count
            differs = is_declared and _fields(target, message) != _fields(source, message)
            return None if differs else target
        its = Wording.of(source, self.languages.source)
        if (filled := refilled(target, its, wording, self.languages)) is None:
            return None
        atoms = [each.atom for each in wording.fillers if each.atom]
        first, second = map(base_language, self.languages)
        return (
            None if fault(message.text, filled, atoms, (first, second), message.syntax) else filled
        )


def _fields(text: str, message: Message) -> list[str]:
    """Those that a program would fill in, in whatever order a translator has numbered them."""
    found = patterns.code(message.syntax).findall(_POSITION.sub("%", text))
    return sorted({each for each in found if each[0] != "<" and each != "%%"})


def _rank(match: _Match) -> tuple[object, ...]:
    """Only a plural's own form outranks a later corpus. A line may get any form."""
    is_exact, context, agrees, shelf, corpus, is_as_typed, entry = match
    has_form = agrees or (is_exact and entry.approved.count is not None)
    return is_exact, context, has_form, shelf, corpus, is_as_typed, entry.precedence


def _laid_out(target: str, source: str, wanted: str | Message) -> str:
    """With the white space that the wanted text has, where its source had other."""
    text = wanted.text if isinstance(wanted, Message) else wanted
    is_one_line = isinstance(wanted, str) or ("\n" in source.strip() and "\n" not in text.strip())
    if is_one_line and len(target.strip().splitlines()) > 1:
        target = " ".join(line.strip() for line in target.splitlines() if line.strip())
    elif _ends(source) == _ends(text) and (isinstance(wanted, Message) or target.isprintable()):
        return target
    start, end = _ends(text) if isinstance(wanted, Message) else ("", "")
    return start + target.strip() + end


def _ends(text: str) -> tuple[str, str]:
    return text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]
