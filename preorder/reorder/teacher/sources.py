"""Where the settings say that an encoder comes from. Light enough for the Snakefile to import."""

import re
from collections.abc import Iterator
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.corpus.languages import base_language
from preorder.reorder.settings import EncoderSettings

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WAYS_OUT = (
    "set `encoder.model` to a folder that holds a copy, or go without an encoder, as in "
    "`systems: {best: {encoder: {teach: false}}}`"
)

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


def default_model(language: str) -> str:
    return ENGLISH if base_language(language) == "en" else MULTILINGUAL


def model_files(model: str) -> list[Path]:
    """Those of a folder. A name on the hub has none."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        if not (folder / "config.json").is_file():
            raise PreorderError(
                f"{model} has no config.json: `encoder.model` must be a folder that "
                "Transformers' `save_pretrained` wrote, or a name on the Hugging Face hub"
            )
        return sorted(file for file in folder.glob("[!.]*") if file.is_file())
    if not _HUB_NAME.fullmatch(model):
        raise PreorderError(f"{model} is no folder: check `encoder.model`")
    return []


def problems(settings: EncoderSettings) -> Iterator[str]:
    try:
        if settings.model:
            model_files(settings.model)
    except PreorderError as error:
        yield str(error)
