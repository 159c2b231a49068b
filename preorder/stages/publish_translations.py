"""The `publish-translations` step."""

from pathlib import Path

from preorder.core import storage
from preorder.core.files import finished


def run(*, translations: list[Path], names: list[str], output: Path) -> None:
    """Copy a system's translations of its test sets to where people look for them.

    Parameters
    ----------
    translations
        Folders from `translate-set`.
    names
        A path in `output` for each.
    output
        The folder to put them in. Whatever else it holds is left alone.
    """
    for translation, name in zip(translations, names, strict=True):
        with finished(output / name) as draft:
            storage.copy(translation, draft)
