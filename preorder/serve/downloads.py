"""Translated files, kept in memory until their owners fetch them."""

import secrets
import time
from threading import Lock
from typing import NamedTuple

KEPT_SECONDS = 1800
MAX_KEPT_BYTES = 100_000_000


class Download(NamedTuple):
    name: str
    content: bytes
    expires: float


class Downloads:
    """Each has a key that cannot be guessed. When they take too much room, the oldest go."""

    def __init__(self) -> None:
        self._files: dict[str, Download] = {}
        self._bytes = 0
        self._lock = Lock()

    def add(self, name: str, content: bytes) -> str:
        key = secrets.token_hex(16)
        with self._lock:
            self._files[key] = Download(name, content, time.monotonic() + KEPT_SECONDS)
            self._bytes += len(content)
            self._forget_old()
        return key

    def get(self, key: str) -> Download | None:
        with self._lock:
            self._forget_old()
            return self._files.get(key)

    def _forget_old(self) -> None:
        while self._files:
            key, oldest = next(iter(self._files.items()))
            if self._bytes <= MAX_KEPT_BYTES and oldest.expires > time.monotonic():
                return
            self._bytes -= len(self._files.pop(key).content)
