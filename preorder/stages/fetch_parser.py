"""Put a ready-made parser in a folder of its own."""

import shutil
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.core.files import finished
from preorder.core.storage import new_folder
from preorder.syntax.settings import ParserSettings
from preorder.syntax.sources import FOLDER_KIND, check, import_backend, model_folder, new_details


def run(language: str, *, output: Path, settings: ParserSettings = ParserSettings()) -> None:
    """Download or copy a parser.

    Parameters
    ----------
    language
        The code of the language to parse.
    output
        The parser folder to write.
    settings
        `backend` and `model` name the parser.
    """
    if settings.treebank:
        raise PreorderError("parser.treebank asks for a new parser: run train-parser")
    check(settings, language)
    if folder := model_folder(settings):
        with finished(output) as draft:
            shutil.copytree(folder, draft, copy_function=shutil.copyfile)
            draft.chmod(0o755)  # an installed package may be read-only
        return
    backend = import_backend(settings.backend)
    details = new_details(settings.backend, language)
    with new_folder(output, FOLDER_KIND, details) as draft:
        details |= backend.fetch(draft, language, settings.model)
