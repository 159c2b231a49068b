"""Quick digests of source text, which name caches: compiled kernels and checkpoints."""

import hashlib
import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^ *from (preorder[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def code_digest(*modules: str) -> str:
    """Hash the named modules and all that they import from this package, directly or not."""
    digest = hashlib.sha256()
    for module in sorted(reachable(modules, _imports)):
        digest.update(f"{module}\0{_source(module)}\0".encode())
    return digest.hexdigest()[:16]


def reachable(starts: Iterable[str], following: Callable[[str], Iterable[str]]) -> set[str]:
    """The starts, what follows them, what follows that, and so on."""
    reached: set[str] = set()
    pending = list(starts)
    while pending:
        if (name := pending.pop()) not in reached:
            reached.add(name)
            pending.extend(following(name))
    return reached


def module_path(module: str) -> Path:
    return _ROOT.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _source(module: str) -> str:
    return module_path(module).read_text(encoding="utf-8")


@cache
def _imports(module: str) -> list[str]:
    candidates = []
    for origin, names in _IMPORT.findall(_source(module)):
        if module_path(origin).is_file():
            candidates.append(origin)
        else:
            candidates += [f"{origin}.{name}" for name in re.findall(r"\w+", names)]
    return [name for name in candidates if module_path(name).is_file() and _is_code(name)]


def _is_code(module: str) -> bool:
    """The values of settings reach a kernel or a checkpoint as arguments."""
    return not module.endswith(".settings")
