"""Phrase-based machine translation with source preordering."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from preorder.core.errors import PreorderError
    from preorder.messages.message import Message
    from preorder.model.reorderer import Reorderer
    from preorder.model.translation import Translation
    from preorder.model.translator import Translator

__version__ = "0.1.0"
__all__ = ["Message", "PreorderError", "Reorderer", "Translation", "Translator"]

_MODULES = {
    "Message": "messages.message",
    "PreorderError": "core.errors",
    "Reorderer": "model.reorderer",
    "Translation": "model.translation",
    "Translator": "model.translator",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the Snakefile and each command load only what they need."""
    if name not in _MODULES:
        raise AttributeError(f"module 'preorder' has no attribute {name!r}")
    return getattr(import_module(f"preorder.{_MODULES[name]}"), name)
