"""The `judge-gold` step."""

from pathlib import Path

import numpy as np

from preorder.align.aligner import align
from preorder.align.quality import alignment_quality
from preorder.align.settings import AlignerSettings, Heuristic
from preorder.align.symmetrize import symmetrize
from preorder.core.errors import PreorderError
from preorder.core.files import read_lines, write_json
from preorder.core.links import read_pharaoh
from preorder.core.orders import load_orders
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.corpus.spacing import without_joiner
from preorder.evaluate.grid import PREORDERED
from preorder.model.batch import MAX_PIECE_LENGTH, Batch
from preorder.model.parts import ReorderingParts
from preorder.model.reorderer import Reorderer
from preorder.reorder.interface import Source
from preorder.reorder.judging import crossing_rows


def run(
    gold: Path,
    gold_links: Path,
    source: Path,
    target: Path,
    *,
    reordering: ReorderingParts,
    output: Path,
    order: Path | None = None,
    aligner: AlignerSettings = AlignerSettings(),
    heuristic: Heuristic = "grow-diag-final-and",
    threads: int | None = None,
) -> None:
    """Count crossings on gold links, and the error rate of a system's own alignment.

    For the error rate, the gold pairs are aligned together with the training corpus.

    Parameters
    ----------
    gold
        The tokenized gold pairs, from `read-set`.
    gold_links
        Their links: `i-j` for sure ones and `i?j` for possible ones.
    source
        The prepared source text.
    target
        The prepared target text.
    output
        The JSON file to write.
    reordering
        The text processor, and any preorderer with its parser.
    order
        The training corpus's orders, from `reorder-corpus`.
    heuristic
        How the two directions are merged.
    threads
        The most threads to use; all CPUs by default.
    """
    reorderer = Reorderer.from_parts(reordering, threads)
    lines = list(read_lines(gold / "source.txt"))
    translations = Text.from_tokens(map(str.split, read_lines(gold / "reference-0.txt")))
    lengths = np.array([[len(line.split()) for line in lines], translations.sentences.lengths])
    usable = np.flatnonzero((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= MAX_PIECE_LENGTH))
    if len(usable) == 0:
        raise PreorderError(f"{gold_links} has no pair of 1 to {MAX_PIECE_LENGTH} tokens a side")
    sure, possible = (
        read_pharaoh(gold_links, lengths[0], lengths[1], both).take(usable)
        for both in (False, True)
    )

    read = Batch.of_pairs(reorderer.processor, [lines[row] for row in usable], True)
    batch = Batch.of([x._replace(atoms={}, spans={}) for x in read.sentences], True)  # hides none
    trees = reorderer.parse(batch)
    orders = reorderer.piece_orders(batch, trees)
    reordered = {PREORDERED: orders} if reordering.name else {}
    counts = crossing_rows(Source(batch.words, trees), sure, reordered)

    sources, targets = Text.load(source), Text.load(target)
    targets = targets.respell(map(without_joiner, targets.vocabulary.words))
    own_orders = load_orders(order) if order else sources.sentences.positions()
    all_orders = Ragged.concatenate([orders, own_orders])
    directions = align(
        Text.concatenate([batch.words, sources]).permute(all_orders),
        Text.concatenate([translations.take(usable), targets]),
        aligner,
        reorderer.threads,
    )
    found = symmetrize(directions, heuristic, all_orders, reorderer.threads)
    quality = alignment_quality(found.take(range(len(usable))), sure, possible)
    counts[0]["alignment_error"] = quality.error_rate
    write_json(output, [{"data": "gold", **row} for row in counts])
