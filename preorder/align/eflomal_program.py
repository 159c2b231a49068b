"""eflomal (Östling and Tiedemann 2016), which chooses its own schedule and threads."""

from collections.abc import Iterator
from pathlib import Path

from eflomal import Aligner

from preorder.align.directions import Directions
from preorder.align.external import align_with
from preorder.align.settings import AlignerSettings
from preorder.core.text import Text


def align(source: Text, target: Text, settings: AlignerSettings, threads: int) -> Directions:
    return align_with(_run, source, target)


def _run(source: Iterator[str], target: Iterator[str], forward: Path, reverse: Path) -> None:
    Aligner().align(
        source, target, links_filename_fwd=str(forward), links_filename_rev=str(reverse)
    )
