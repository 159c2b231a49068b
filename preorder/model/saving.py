"""Writing a model folder. One that takes another's place keeps what that has learnt."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.files import finished, recover
from preorder.model import folder, lessons
from preorder.model.parts import ReorderingParts, ScoringParts, ngram_folder


@contextmanager
def new_model(path: Path, description: folder.Description) -> Iterator[Path]:
    """Yield the folder to put the parts in."""
    recover(path)
    replaces = (path / storage.MANIFEST).is_file()
    if replaces and (kind := storage.kind_of(path)) != folder.KIND.name:
        raise PreorderError(f"{path} holds a {kind}: name a new folder")
    with ExitStack() as until_replaced, finished(path) as draft:
        with storage.new_folder(draft, folder.KIND, description.model_dump(mode="json")) as parts:
            yield parts
        if replaces:
            until_replaced.enter_context(lessons.locked(path))
            lessons.carry_over(path, draft)


def gather(
    path: Path,
    description: folder.Description,
    reordering: ReorderingParts,
    scoring: ScoringParts,
    memory: Path | None,
) -> None:
    """Copy a system's parts into a new model folder."""
    parts = {
        **{name: getattr(reordering, name) for name in (folder.TEXT, *folder.OPTIONAL_REORDERING)},
        folder.TABLE: scoring.table,
        folder.GUESSER: scoring.guesser,
        folder.JOINT: scoring.joint,
        folder.MEMORY: memory,
        **{ngram_folder(name): part for name, part in scoring.ngrams.items()},
    }
    with new_model(path, description) as draft:
        for name, part in parts.items():
            if part:
                storage.copy(part, draft / name)
