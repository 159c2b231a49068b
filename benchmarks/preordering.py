"""Nakagawa's top-down BTG preorderer, trained on the links that `contextual` last learnt from.

    python benchmarks/preordering.py CONFIG PAIR --peers FOLDER --scratch FOLDER

Run it where the workflow has built the pair, with gold links and a system that needs a parser. The
peers' folder holds tdbtg_preorderer_train and tdbtg_preorderer_parse. Besides the words, the
program gets the parser's tags and our word classes.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from cyclopts import run
from measuring import measure, open_plan, print_table

from preorder.classes.model import WordClasses
from preorder.core.files import read_lines, write_lines
from preorder.core.links import load_links, pharaoh_lines, read_pharaoh
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.model.batch import MAX_PIECE_LENGTH, Batch
from preorder.model.parts import ReorderingParts
from preorder.model.reorderer import Reorderer
from preorder.reorder.crossings import count_crossings, held_out_rows
from preorder.reorder.interface import Source
from preorder.reorder.stored import StoredSource


def main(
    config: Path,
    pair: str,
    *,
    peers: Path,
    scratch: Path,
    iterations: int = 20,
    sentences: int | None = None,
) -> None:
    """Print the share of crossings that it leaves on held-out pairs and on gold links.

    Parameters
    ----------
    sentences
        Train on this many pairs, drawn at random, in place of all.
    """
    plan, work = open_plan(config, pair), Path("work", pair)
    alignment = plan.systems["contextual"].alignment
    trees, rounds = alignment.trees["trees"], alignment.settings.preordering.rounds
    stored = StoredSource(work / "corpus/source", Path(trees.path), work / "corpus/rows")
    corpus = stored.fetch(range(len(stored)))
    classes, held_out = WordClasses.load(Path(alignment.classes.path)), held_out_rows(len(corpus))
    rows = np.random.default_rng(0).permutation(np.delete(np.arange(len(corpus)), held_out))
    rows = rows[:sentences]
    links = load_links(Path(alignment.labels("contextual", rounds).path)).take(rows)
    sizes = [Text.load(work / "corpus" / side).take(rows) for side in ("source", "target")]
    fields = zip(*(side.sentences.lengths for side in sizes), pharaoh_lines(links), strict=True)
    write_lines(scratch / "train.align", ("{}-{} ||| {}".format(*line) for line in fields))
    write_lines(scratch / "train.annot", annotated(corpus.take(rows), classes))
    options = "-input_annot train.annot -input_align train.align -output_model model".split()
    training = measure(
        [peers / "tdbtg_preorderer_train", *options, "-training_iterations", iterations],
        cwd=scratch,
    )

    def judge(source: Source, links: Ragged) -> tuple[str, str]:
        write_lines(scratch / "test.annot", annotated(source, classes))
        options = "-input_model model -input_annot test.annot -output_result test.order".split()
        cost = measure([peers / "tdbtg_preorderer_parse", *options], cwd=scratch)
        lines = read_lines(scratch / "test.order")
        orders = Ragged.from_rows(list(map(int, line.split())) for line in lines)
        left = count_crossings(links, orders)[0] / count_crossings(links, orders.positions())[0]
        return f"{left:.1%}", f"{len(orders.values) / cost.cpu:,.0f}"

    first_links = load_links(Path(alignment.labels().path))
    left, speed = judge(corpus.take(held_out), first_links.take(held_out))
    parser = plan.corpus.parser(alignment.settings.parser)
    gold = gold_pairs(work, Path(parser.path), Path(f"{plan.study.pair.gold}.align"))
    print_table(
        "training pairs | CPU seconds | held-out | gold | words/s",
        [(f"{len(rows):,}", f"{training.cpu:,.0f}", left, judge(*gold)[0], speed)],
    )


def annotated(source: Source, classes: WordClasses) -> Iterator[str]:
    for words, tags in zip(source.words.lowercase(), source.parsed.fine_tags, strict=True):
        yield "\t".join(" ".join(map(str, column)) for column in (words, tags, classes.of(words)))


def gold_pairs(work: Path, parser: Path, links: Path) -> tuple[Source, Ragged]:
    sides = [list(read_lines(work / "sets/gold" / f)) for f in ("source.txt", "reference-0.txt")]
    lengths = np.array([[len(line.split()) for line in side] for side in sides])
    rows = np.flatnonzero((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= MAX_PIECE_LENGTH))
    reorderer = Reorderer.from_parts(ReorderingParts(text=work / "corpus/text", parser=parser), 1)
    batch = Batch.of_pairs(reorderer.processor, [sides[0][row] for row in rows], pretokenized=True)
    return Source(batch.words, reorderer.parse(batch)), read_pharaoh(links, *lengths).take(rows)


if __name__ == "__main__":
    run(main)
