"""What a step's code does, apart from its comments, docstrings and layout."""

import ast
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from preorder.core.digest import module_path, reachable
from preorder.core.errors import PreorderError
from preorder.workflow.contents import Contents, digest

_NOT_LIBRARIES = sys.stdlib_module_names - {"unicodedata"} | {"preorder"}


class Code(NamedTuple):
    digest: str
    imports: list[str]  # the outside libraries, by the name that they are imported under


class Sources:
    """The package's modules. One that is imported by name at run time is not followed."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._question = f"code-{contents.sha256(Path(__file__))[:8]}"
        self._modules: dict[str, dict[str, Any]] = {}

    def code(self, modules: Iterable[str]) -> Code:
        """Of these modules and all that they import, directly or not."""
        reached = {name: self._module(name) for name in reachable(modules, self._own_imports)}
        roots = {name.partition(".")[0] for each in reached.values() for name in each["imports"]}
        digests = {name: each["digest"] for name, each in reached.items()}
        return Code(digest(digests), sorted(roots - _NOT_LIBRARIES))

    def _own_imports(self, module: str) -> list[str]:
        return self._module(module)["own"]

    def _module(self, name: str) -> dict[str, Any]:
        if name not in self._modules:
            summary = self._contents.remembered(self._question, module_path(name), _summary)
            own = (each for each in summary["imports"] if each.startswith("preorder."))
            self._modules[name] = summary | {"own": [x for x in own if module_path(x).is_file()]}
        return self._modules[name]


def _summary(path: Path) -> dict[str, Any]:
    try:
        tree = ast.parse(path.read_bytes(), path)
    except SyntaxError as error:
        raise PreorderError(f"{path}, line {error.lineno}: {error.msg}") from error
    if path.name == "settings.py":  # the values of settings are in each job's options
        tree.body = [node for node in tree.body if not _declares_settings(node)]
    return {"digest": digest(_shape(tree)), "imports": sorted(set(_imports(tree)))}


def _declares_settings(node: ast.stmt) -> bool:
    if isinstance(node, ast.ClassDef):
        return not any(isinstance(member, ast.FunctionDef) for member in node.body)
    return isinstance(node, ast.ImportFrom)


def _imports(tree: ast.AST) -> Iterator[str]:
    """A name that is imported from a package may be a module too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            if module_path(node.module).with_suffix("").is_dir():
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _shape(node: Any) -> Any:
    """Unlike `ast.dump`, this leaves out empty fields, which differ between versions of Python."""
    if isinstance(node, list):
        return [_shape(item) for item in node if not _is_docstring(item)]
    if not isinstance(node, ast.AST):
        return repr(node)
    fields = ((name, value) for name, value in ast.iter_fields(node) if value not in (None, []))
    return [type(node).__name__, {name: _shape(value) for name, value in fields}]


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
