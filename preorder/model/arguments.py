"""Checks of what a program passes to the library, whose one error is `PreorderError`."""

import reprlib
from collections.abc import Iterable, Iterator
from numbers import Integral
from os import PathLike
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.messages.message import Message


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
        yield message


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


def checked_path(name: str, value: object) -> Path:
    if not isinstance(value, str | PathLike):
        raise PreorderError(f"{name} must be a path, not {_described(value)}")
    return Path(value)


def _described(value: object) -> str:
    return "None" if value is None else f"the {type(value).__name__} {reprlib.repr(value)}"
