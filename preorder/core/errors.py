"""Errors that the user can act on."""

from pathlib import Path


class PreorderError(Exception):
    """Bad input or settings. The command line prints the message alone, with no traceback."""


class LineError(PreorderError):
    """A fault at a known line (counted from 1) of a file."""

    def __init__(self, path: Path | str, line: int, problem: str) -> None:
        super().__init__(path, line, problem)  # pickling calls this again with these

    def __str__(self) -> str:
        return "{}, line {}: {}".format(*self.args)
