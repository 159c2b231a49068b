"""Where compiled kernels are kept.

Numba's disk cache misses an edit to a function in another file, so each module's machine code goes
in a folder named after the digest of all that the module imports.
"""

import logging
import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

from preorder.core.digest import code_digest

log = logging.getLogger(__name__)

COMPILING = "Compiling for this machine, which can take a minute."


@cache
def folder_of(module: str) -> Path:
    """One that can be written. A read-only one is copied to a folder that lasts until exit."""
    kept = _root() / f"{module}-{code_digest(module)}"
    with suppress(OSError):
        kept.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=kept).close()
        return kept
    passing = Path(_passing_root().name, kept.name)
    passing.mkdir(exist_ok=True)
    for file in kept.glob("*/*.nb[ci]"):
        copy = passing / file.relative_to(kept)
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(file, copy)
    return passing


@cache
def announce_compiling(is_kept: bool) -> None:
    """Says each thing once."""
    if is_kept:
        log.info("%s Later runs start at once.", COMPILING)
    else:
        advice = "set NUMBA_CACHE_DIR to a folder that can, or every run does this"
        log.warning("%s %s cannot be written: %s.", COMPILING, _root(), advice)


def is_kept(module: str) -> bool:
    return folder_of(module).parent == _root()


def _root() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("preorder"))


@cache
def _passing_root() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="preorder-kernels-")
