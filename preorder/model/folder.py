"""The model folder: all that translation needs, in parts that can be copied anywhere together."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.settings import Settings
from preorder.decode.settings import SearchSettings
from preorder.reorder.settings import GraphSettings

KIND = "translation model"
TEXT, PARSER, PREORDERER, CLASSES, PATTERNS = "text", "parser", "preorderer", "classes", "patterns"
TABLE, LM = "table", "lm"
TUPLES, TARGET_TAGS, SOURCE_TAGS = "tuples", "target_tags", "source_tags"


class Description(Settings):
    """What the folder's manifest says of the model."""

    preorderer: str | None = None
    graph: GraphSettings = GraphSettings()
    search: SearchSettings
    weights: dict[int, dict[str, list[float]]]
    """For each distortion limit that was tuned for."""
    provenance: dict[str, Any] = {}
    """The settings, versions and input checksums that the model was built from."""

    def weights_for(self, distortion_limit: int) -> dict[str, list[float]]:
        return self.weights[min(self.weights, key=lambda tuned: abs(tuned - distortion_limit))]


@contextmanager
def new_model(path: Path, description: Description) -> Iterator[Path]:
    """Yield the folder to put the parts in."""
    if (path / storage.MANIFEST).is_file() and (kind := storage.kind_of(path)) != KIND:
        raise PreorderError(f"{path} holds a {kind}: name a new folder")
    with storage.new_folder(path, KIND, description.model_dump(mode="json")) as folder:
        yield folder


def part(path: Path, name: str) -> Path | None:
    """A part that not every model has. `describe` finds out if one has gone missing."""
    return path / name if (path / name).exists() else None


def describe(path: Path) -> Description:
    try:
        return Description(**storage.load(path, KIND).details)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise PreorderError(
            f"{path / storage.MANIFEST} is damaged at {place}: {error.errors()[0]['msg']}"
        ) from error


class Origin(NamedTuple):
    """Where a model was opened, so that another process can open the same one."""

    path: Path
    checksum: str  # of the manifest, which changes with any part

    @staticmethod
    def of(path: Path) -> "Origin":
        return Origin(path.resolve(), storage.checksum(path / storage.MANIFEST))


def unchanged(origin: Origin | None) -> Origin:
    """For the sender to check: an error while a pool's worker unpickles makes the pool hang."""
    if origin is None:
        raise PreorderError("only a model that was loaded from a folder can be pickled")
    if not (origin.path / storage.MANIFEST).is_file() or Origin.of(origin.path) != origin:
        raise PreorderError(f"{origin.path} has changed since it was loaded: load it again")
    return origin
