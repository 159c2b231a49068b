"""Check that Moses2 gives our scores on what `preorder export-moses` writes.

    python benchmarks/exporting.py MODEL SOURCE --peers FOLDER --scratch FOLDER

Moses2 holds the text tables in memory, so choose a small model.
"""

from pathlib import Path

import numpy as np
from cyclopts import run
from measuring import measure, preorder
from moses2 import Moses2, read_scored

from preorder import Reorderer, Translator
from preorder.core.files import read_lines
from preorder.corpus.processor import TextProcessor


def main(model: Path, source: Path, *, peers: Path, scratch: Path, lines: int = 100) -> None:
    """Print how many lines get the same best score from both, with a stack of 500."""
    measure(preorder("export-moses", model, scratch))
    moses = Moses2(model, peers.resolve(), scratch)
    inputs = moses.write_input(list(read_lines(source))[:lines])
    moses.run("-output-hypo-score -i input -search-algorithm 0 -stack 500")
    theirs, _ = read_scored(scratch / "output")
    decoder = Translator.load(model, stack_size=500, memory=False).decoder
    found = Translator(Reorderer(TextProcessor.verbatim()), decoder).nbest(inputs)
    differences = np.array([best.score for (best,) in found]) - theirs
    higher, lower = (differences > 2e-3).sum(), (differences < -2e-3).sum()
    print(f"of {len(inputs)} lines, ours scores higher on {higher} and lower on {lower}")


if __name__ == "__main__":
    run(main)
