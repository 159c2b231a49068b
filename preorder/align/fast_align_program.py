"""The real fast_align (Dyer et al. 2013), as an outside program."""

import os
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from preorder.align.directions import Directions
from preorder.align.external import align_with
from preorder.align.settings import AlignerSettings
from preorder.core.errors import PreorderError
from preorder.core.files import write_lines
from preorder.core.parallel import map_in_order
from preorder.core.text import Text


def align(source: Text, target: Text, settings: AlignerSettings, threads: int) -> Directions:
    return align_with(partial(_run, settings, threads), source, target)


def _run(
    settings: AlignerSettings,
    threads: int,
    source: Iterator[str],
    target: Iterator[str],
    *outputs: Path,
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
