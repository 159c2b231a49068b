"""Checks of what a program passes to the library, whose one error is `PreorderError`."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from os import PathLike
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.corpus.formats.approved import Approved
from preorder.messages.message import Message

MAX_LIST_CHARACTERS = 100_000_000  # a text's length times the number of its translations


def checked_lines(lines: Iterable[str]) -> Iterator[str]:
    if isinstance(lines, str | bytes | bytearray) or not isinstance(lines, Iterable):
        raise PreorderError(f"expected a list of lines, not {_described(lines)}")
    return (checked_text(f"line {number}", line) for number, line in enumerate(lines, 1))


def checked_messages(messages: Iterable[Message]) -> Iterator[Message]:
    if isinstance(messages, str | bytes) or not isinstance(messages, Iterable):
        raise PreorderError(f"expected a list of messages, not {_described(messages)}")
    for number, message in enumerate(messages, 1):
        if not isinstance(message, Message):
            raise PreorderError(f"message {number} must be a Message, not {_described(message)}")
        checked_text(f"the text of message {number}", message.text)
        checked_text(f"the context of message {number}", message.context or "")
        yield message


def checked_pairs(pairs: object) -> Iterator[Approved]:
    if not isinstance(pairs, Iterable) or isinstance(pairs, bytes):
        raise PreorderError(f"expected a corpus's path or a list of pairs, not {_described(pairs)}")
    for number, pair in enumerate(pairs.items() if isinstance(pairs, Mapping) else pairs, 1):
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise PreorderError(
                f"pair {number} must be a source and its translation, not {_described(pair)}"
            )
        source, target = pair[0], checked_text(f"the translation of pair {number}", pair[1])
        message = source if isinstance(source, Message) else Message(source)
        text = checked_text(f"the source of pair {number}", message.text)
        yield Approved(text, target, message.context, message.count)


def checked_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise PreorderError(f"{name} must be a str, not {_described(value)}")
    return value


def checked_number(name: str, value: object, low: int, high: int | None = None) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise PreorderError(f"{name} must be a whole number, not {_described(value)}")
    number = int(value)
    if number < low or (high is not None and number > high):
        allowed = f"at least {low}" if high is None else f"from {low} to {high:,}"
        raise PreorderError(f"{name} must be {allowed}, not {number}")
    return number


def check_list_size(texts: Iterable[str | Message], count: int) -> None:
    longest = max((len(x.text if isinstance(x, Message) else x) for x in texts), default=0)
    if longest * count > MAX_LIST_CHARACTERS:
        raise PreorderError(
            f"{count:,} translations of a text of {longest:,} characters are too many: ask for "
            f"{MAX_LIST_CHARACTERS // longest:,} at most, or give each sentence a line"
        )


def checked_path(name: str, value: object) -> Path:
    if not isinstance(value, str | PathLike):
        raise PreorderError(f"{name} must be a path, not {_described(value)}")
    return Path(value)


def _described(value: object) -> str:
    return "None" if value is None else f"the {type(value).__name__} {reprlib.repr(value)}"
