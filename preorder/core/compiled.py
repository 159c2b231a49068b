"""Decorators for Numba kernels.

Numba's disk cache misses an edit to a function in another file, so each module's machine code goes
in a folder named after the digest of all that the module imports.
"""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import platformdirs
from filelock import FileLock
from numba.core.compiler_lock import global_compiler_lock

from preorder.core.digest import code_digest


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that may allocate. It releases the interpreter lock."""
    return _compile(function)


def hot[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function without reference counting: it may neither allocate nor return arrays.

    Counting references to the arrays in a named tuple can cost more than the work itself.
    """
    return _compile(function, _nrt=False)


def inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `hot`, for a short step that is always inlined into its caller."""
    return _compile(function, _nrt=False, forceinline=True)


def _compile[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
    others_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_folder(function.__module__)  # read once, while decorating
    try:
        compiler = numba.njit(nogil=True, cache=True, error_model="numpy", **options)
        dispatcher = compiler(function)
    finally:
        numba.config.CACHE_DIR = others_folder
    compile_or_load = dispatcher.compile

    def compile_once(signature: object) -> object:
        """Of the jobs that start together, one compiles while the others wait for its cache."""
        with global_compiler_lock, _lock(function.__module__):
            return compile_or_load(signature)

    dispatcher.compile = compile_once
    return cast(Function, dispatcher)


@cache
def _lock(module: str) -> FileLock:
    return FileLock(Path(_cache_folder(module), "lock"))


@cache
def _cache_folder(module: str) -> str:
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("preorder")
    return str(Path(root, f"{module}-{code_digest(module)}"))
