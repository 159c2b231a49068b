"""Decorators for Numba kernels, and for the functions that only those call."""

from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numba
from filelock import FileLock
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from preorder.core.kernel_cache import announce_compiling, folder_of, is_kept
from preorder.core.linking import ForLinking

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that may allocate. It releases the interpreter lock."""
    return _compile(function)


def hot[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function without reference counting: it may neither allocate nor return arrays.

    Counting references to the arrays in a named tuple can cost more than the work itself.
    """
    return _compile(function, _nrt=False)


def subkernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `kernel`, but only for compiled code to call, which takes far less compiling."""
    return _link(function, _nrt=True)


def subroutine[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `hot`, but only for compiled code to call."""
    return _link(function, _nrt=False)


def inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `subroutine`, for a short step that is always inlined into its caller."""
    return _link(function, _nrt=False, forceinline=True)


def _link[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
    register_jitable(pipeline_class=ForLinking, **_OPTIONS, **options)(function)
    return function


def _compile[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
    others_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder_of(function.__module__))  # read once, while decorating
    try:
        dispatcher = numba.njit(nogil=True, cache=True, **_OPTIONS, **options)(function)
    finally:
        numba.config.CACHE_DIR = others_folder
    compile_or_load, stored = dispatcher.compile, dispatcher._cache

    def compile_once(signature: object) -> object:
        """Of the jobs that start together, one compiles while the others wait for its cache."""
        with global_compiler_lock, _lock(function.__module__):
            return compile_or_load(signature)

    def load(signature: object, context: Any) -> object:
        """Numba's own way first imports all that it could compile, in a third of a second."""
        rtsys.initialize(context)
        return stored._load_overload(signature, context)

    dispatcher.compile, stored.load_overload = compile_once, load
    return cast(Function, dispatcher)


@cache
def _lock(module: str) -> FileLock:
    return FileLock(folder_of(module) / "lock")


class _Announcer(event.Listener):
    """Numba tells it of each function that it compiles, and of none that it loads."""

    def on_start(self, compiling: event.Event) -> None:
        module = compiling.data["dispatcher"].py_func.__module__ or ""
        if module.startswith("preorder."):
            announce_compiling(is_kept(module))

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
