"""Digests of source code, so that an edit invalidates exactly the results that depend on it."""

import hashlib
import re
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^ *from (preorder[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def code_digest(*modules: str) -> str:
    """Hash the named modules and all that they import from this package, directly or not.

    Modules named `settings` are left out: their values reach a stage as arguments. A back end that
    is imported by name at run time is not followed, so name it here when it is the one in use.
    """
    reached: set[str] = set()
    pending = list(modules)
    while pending:
        module = pending.pop()
        if module not in reached and not module.endswith(".settings"):
            reached.add(module)
            pending.extend(_imports(module))
    digest = hashlib.sha256()
    for module in sorted(reached):
        digest.update(f"{module}\0{_source(module)}\0".encode())
    return digest.hexdigest()[:16]


def _path(module: str) -> Path:
    return _ROOT.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _source(module: str) -> str:
    return _path(module).read_text(encoding="utf-8")


@cache
def _imports(module: str) -> list[str]:
    candidates = []
    for origin, names in _IMPORT.findall(_source(module)):
        if _path(origin).is_file():
            candidates.append(origin)
        else:
            candidates += [f"{origin}.{name}" for name in re.findall(r"\w+", names)]
    return [name for name in candidates if _path(name).is_file()]
