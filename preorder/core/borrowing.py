"""Settings of the whole process that a call changes for a while, and then gives back."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController


class Shared[Value]:
    """A context that the first of some overlapping threads enters, and the last one leaves.

    Were each to save and restore a setting itself, one could restore another's change for good.
    """

    def __init__(self, context: Callable[[], AbstractContextManager[Value]]) -> None:
        self._context, self._entered = context, ExitStack()
        self._lock, self._users = Lock(), 0

    def __enter__(self) -> Value:
        with self._lock:
            if not self._users:
                self._value = self._entered.enter_context(self._context())
            self._users += 1
            return self._value

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._entered.close()


@cache
def _blas() -> ThreadpoolController:
    """Finding the loaded libraries takes milliseconds. NumPy's is among them by the first call."""
    return ThreadpoolController().select(user_api="blas")


# For work that shares out its sentences among threads of its own.
one_blas_thread = Shared(lambda: _blas().limit(limits=1))
