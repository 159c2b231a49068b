"""Outside aligners. They see words as numbers, so no word can be taken for a separator."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from preorder.align.directions import UNALIGNED, Directions
from preorder.align.settings import AlignerSettings
from preorder.core.errors import PreorderError
from preorder.core.files import write_lines
from preorder.core.links import SOURCE, TARGET, read_pharaoh
from preorder.core.parallel import map_in_order
from preorder.core.ragged import Ragged
from preorder.core.text import Text


def align(source: Text, target: Text, settings: AlignerSettings, threads: int) -> Directions:
    lengths = source.sentences.lengths, target.sentences.lengths
    rows = np.flatnonzero(lengths[SOURCE] * lengths[TARGET])  # the programs reject empty sides
    program = _run_fast_align if settings.program == "fast_align" else _run_eflomal
    with TemporaryDirectory(prefix="preorder-align-") as folder:
        outputs = Path(folder, "forward"), Path(folder, "reverse")
        program(
            _numbers(source.take(rows)), _numbers(target.take(rows)), outputs, settings, threads
        )
        forward, reverse = (
            read_pharaoh(path, lengths[SOURCE][rows], lengths[TARGET][rows]) for path in outputs
        )
    return Directions(
        _by_token(forward, rows, target.sentences, TARGET),
        _by_token(reverse, rows, source.sentences, SOURCE),
    )


def _numbers(text: Text) -> Iterator[str]:
    return map(" ".join, text.respell(map(str, range(len(text.vocabulary)))))


def _by_token(links: Ragged, rows: np.ndarray, emitted: Ragged, side: int) -> Ragged:
    positions = np.full(len(emitted.values), UNALIGNED, np.int16)
    tokens = np.repeat(emitted.offsets[rows], links.lengths) + links.values[:, side]
    positions[tokens] = links.values[:, 1 - side]
    return emitted.with_values(positions)


def _run_fast_align(
    source: Iterator[str],
    target: Iterator[str],
    outputs: tuple[Path, Path],
    settings: AlignerSettings,
    threads: int,
) -> None:
    corpus = outputs[0].with_name("corpus")
    write_lines(corpus, map(" ||| ".join, zip(source, target, strict=True)))
    command = [settings.executable, "-i", str(corpus), "-v", "-I", str(settings.iterations)]
    command += ["-d", "-o"] if settings.diagonal else []
    environment = os.environ | {"OMP_NUM_THREADS": "1"}  # its threads race, which changes the links

    def run(reverse: bool) -> None:
        with outputs[reverse].open("wb") as links:
            arguments = [*command, "-r"] if reverse else command
            done = subprocess.run(arguments, stdout=links, stderr=subprocess.PIPE, env=environment)
        if done.returncode:
            remark = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise PreorderError(
                f"{settings.executable} failed with status {done.returncode}: {remark}"
            )

    list(map_in_order(run, (False, True), threads))


def _run_eflomal(
    source: Iterator[str],
    target: Iterator[str],
    outputs: tuple[Path, Path],
    settings: AlignerSettings,
    threads: int,
) -> None:
    from eflomal import Aligner

    forward, reverse = map(str, outputs)
    Aligner().align(source, target, links_filename_fwd=forward, links_filename_rev=reverse)
