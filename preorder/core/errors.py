"""Errors that the user can act on."""

from pathlib import Path


class PreorderError(Exception):
    """Bad input or settings. The command line prints the message alone, with no traceback."""


class LineError(PreorderError):
    """A fault at a known line (counted from 1) of a file."""

    def __init__(self, path: Path | str, line: int, problem: str) -> None:
        super().__init__(f"{path}, line {line}: {problem}")
