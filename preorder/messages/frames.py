"""ICU's plural and select arguments: a frame that stays, around branches that are messages."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from preorder.messages.message import Message

MAX_DEPTH = 8  # a frame with braces nested deeper is copied whole

_BRACE = re.compile("[{}]")
_HEAD = re.compile(r"\{\s*\w+\s*,\s*(\w+)\s*,(?:\s*offset:\s*\d+)?")
_SELECTOR = re.compile(r"\s*(=\d{1,9}|[\w-]+)\s*(?=\{)")
_SAMPLES = {"zero": 0, "one": 1, "two": 2, "few": 3, "many": 5, "other": 5}


class Braces:
    def __init__(self, text: str) -> None:
        self._text, self.depth = text, 0

    @cached_property
    def stops(self) -> dict[int, int]:
        """From the offset of each opening brace that is closed, to that after its partner."""
        stops, opened = {}, []
        for brace in _BRACE.finditer(self._text):
            if brace[0] == "{":
                opened.append(brace.start())
                self.depth = max(self.depth, len(opened))
            elif opened:
                stops[opened.pop()] = brace.end()
        return stops


class Frame(NamedTuple):
    around: list[str]  # the text before each branch, and after the last
    branches: list[Message]

    @staticmethod
    def parse(text: str, syntax: str | None) -> Frame:
        """`syntax` is that of the message around it, whose `#` a select passes on."""
        head, braces = _HEAD.match(text), Braces(text)
        if not head or not braces.stops or braces.depth > MAX_DEPTH:
            return Frame([text], [])
        counts = head[1] != "select"
        around, branches, copied, place = [], [], 0, head.end()
        while (selector := _SELECTOR.match(text, place)) and selector.end() in braces.stops:
            start, place = selector.end() + 1, braces.stops[selector.end()]
            key = selector[1]
            count = int(key[1:]) if key[0] == "=" else _SAMPLES.get(key)
            inside = text[start : place - 1]
            branches.append(
                Message(inside, "icu-plural", count) if counts else Message(inside, syntax)
            )
            around.append(text[copied:start])
            copied = place - 1
        return Frame([*around, text[copied:]], branches)

    def filled(self, translations: Sequence[str]) -> str:
        pairs = zip(self.around, [*translations, ""], strict=True)
        return "".join(before + branch for before, branch in pairs)
