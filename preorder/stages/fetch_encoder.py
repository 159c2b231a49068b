"""The `fetch-encoder` step."""

from pathlib import Path

from preorder.reorder.settings import EncoderSettings, Layers
from preorder.reorder.teacher.encoder import Encoder
from preorder.reorder.teacher.sources import model_files


def run(
    model: str,
    *,
    output: Path,
    revision: str | None = None,
    layers: Layers = EncoderSettings().layers,
) -> None:
    """Download or copy a pretrained encoder.

    Parameters
    ----------
    model
        Its name on the Hugging Face hub, or its folder.
    output
        The folder to store it in.
    revision
        A branch, tag or commit on the hub.
    layers
        How many of its layers to keep, from the bottom.
    """
    name = str(Path(model).expanduser()) if model_files(model) else model
    Encoder(name, revision, layers).save(output)
