"""Our decoder against Moses2 on one model, and a preordered system against Moses2's baseline.

    python benchmarks/decoding.py BASELINE CONTEXTUAL SOURCE REFERENCE --peers DIR --scratch DIR

The first two are model folders, and the peers' folder holds moses2, CreateProbingPT and
build_binary. Speeds are by CPU time on one thread, with loading left out.
"""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from cyclopts import run
from matplotlib.figure import Figure
from measuring import Cost, measure, megabytes, preorder, print_table
from moses2 import Moses2, Result, Search

from preorder import Reorderer, Translator
from preorder.core.escaping import unescape
from preorder.core.files import read_lines, write_lines
from preorder.corpus.processor import TextProcessor
from preorder.corpus.spacing import without_joiner
from preorder.decode.decoder import Decoder
from preorder.decode.settings import SearchSettings
from preorder.evaluate.languages import main_metric
from preorder.evaluate.metrics import Scorer, score

LIMITS = (3, 10)
SEARCHES = [*map(Search.cube, (100, 200, 400, 1000)), Search.stack(50)]
STACK_SIZES = (
    3,
    4,
    5,
    6,
    8,
    10,
    12,
    15,
    18,
    21,
    25,
    30,
    35,
    40,
    50,
    60,
    70,
    85,
    100,
    150,
    200,
    500,
)
NEAR_ITS_BEST = 0.3  # BLEU


def main(
    baseline: Path, contextual: Path, source: Path, reference: Path, *, peers: Path, scratch: Path
) -> None:
    """Print three tables, and plot model score against time as decoding.png in `scratch`."""
    moses, lines = Moses2(baseline, peers.resolve(), scratch), list(read_lines(source))
    moses.binarize()
    inputs = moses.write_input(lines)
    words = sum(len(line.split()) for line in inputs)
    theirs, ours, costs = {}, {}, {}
    for limit in LIMITS:
        moses.configure(moses.tuned_weights(limit), limit)
        theirs[limit], costs[limit] = zip(*map(moses.translate, SEARCHES), strict=True)
        goal = max(result.scores.mean() for result in theirs[limit])
        ours[limit] = list(rising_stacks(moses, limit, inputs, goal))

    print(f"{len(inputs):,} lines, {words:,} words")
    print_table(
        "limit | Moses2 | score | words/s | our stack | score | words/s | ratio | agree",
        (
            (limit, *compare(words, result, ours[limit]))
            for limit in LIMITS
            for result in theirs[limit]
        ),
    )
    plot(theirs, ours, scratch / "decoding.png")
    print_table(
        "system | BLEU | words/s | ratio",
        end_to_end(contextual, lines, reference, theirs[10], words),
    )
    print_table(
        "decoder | CPU s | wall s | peak MB | MB on disk | seconds to a first line",
        footprints(moses, source, costs[10][SEARCHES.index(Search.cube(400))]),
    )


def rising_stacks(moses: Moses2, limit: int, inputs: list[str], goal: float) -> Iterator[Result]:
    weights = moses.tuned_weights(limit)
    for size in (1, *STACK_SIZES):
        decoder = Decoder(
            moses.models, weights, SearchSettings(distortion_limit=limit, stack_size=size)
        )
        translator = Translator(Reorderer(TextProcessor.verbatim()), decoder)
        start = time.process_time()
        texts, drafts = translator.best_of(translator.read(inputs))
        seconds, scores = time.process_time() - start, np.array([draft.score for draft in drafts])
        if size > 1:  # the first run loads the compiled code, and maps the models
            yield Result(str(size), seconds, scores, list(map(unescape, texts)))
            if scores.mean() >= goal:
                return


def compare(words: int, moses: Result, ours: list[Result]) -> list[str]:
    """Against our smallest stack whose mean score is as high."""
    cells = [moses.search, f"{moses.scores.mean():.3f}", f"{words / moses.seconds:,.0f}"]
    match = next((one for one in ours if one.scores.mean() >= moses.scores.mean()), None)
    if match is None:
        return [*cells, "not reached", "", "", "", ""]
    # Where both chose the same words, they should give them the same score.
    same = np.array(moses.texts) == np.array(match.texts)
    agree = np.isclose(moses.scores, match.scores, rtol=1e-5, atol=1e-3)[same]
    cells += [match.search, f"{match.scores.mean():.3f}", f"{words / match.seconds:,.0f}"]
    return [*cells, f"{moses.seconds / match.seconds:.1f}x", f"{agree.sum()} of {same.sum()}"]


def end_to_end(
    model: Path, lines: list[str], reference: Path, theirs: tuple[Result, ...], words: int
) -> Iterator[tuple[str, ...]]:
    """Ours goes from raw text to raw text. Moses2's tokenizing and detokenizing are not timed."""
    language = Reorderer.load(model).processor.target_language
    scorer, metric = (
        Scorer([list(read_lines(reference))], language, False, reference),
        main_metric(language),
    )

    def bleu(texts: list[str]) -> float:
        return score(metric, scorer.measure(metric, texts)[0].sum(axis=0))

    scores = [bleu([" ".join(map(without_joiner, t.split())) for t in one.texts]) for one in theirs]
    good = [
        one for one, its in zip(theirs, scores, strict=True) if its >= max(scores) - NEAR_ITS_BEST
    ]
    fastest = min(one.seconds for one in good)

    def row(name: str, its_bleu: float, seconds: float) -> tuple[str, ...]:
        return name, f"{its_bleu:.2f}", f"{words / seconds:,.0f}", f"{fastest / seconds:.1f}x"

    for one, its_bleu in zip(theirs, scores, strict=True):
        yield row(f"Moses2, {one.search}", its_bleu, one.seconds)
    for size in (2, 5, 10, 20, 50):
        translator = Translator.load(model, stack_size=size, memory=False, threads=1)
        translator.translate(["Load the compiled code."])
        start = time.process_time()
        texts = translator.translate(lines)
        seconds = time.process_time() - start
        yield row(f"`contextual`, stack {size}", bleu(texts), seconds)


def footprints(moses: Moses2, source: Path, their_cost: Cost) -> Iterator[tuple[object, ...]]:
    one_line = moses.scratch / "one-line"
    write_lines(one_line, [next(read_lines(source))])
    yield "Moses2", their_cost, megabytes(*moses.files), f"{moses.run('-i one-line').wall:.1f}"
    command = preorder("translate", moses.model, "--no-memory", "--threads", 1)
    start_up = min(measure(command, one_line).wall for _ in range(3))
    yield "ours", measure(command, source), megabytes(moses.model), f"{start_up:.1f}"


def plot(theirs: dict, ours: dict, path: Path) -> None:
    figure = Figure((9, 3.6), layout="constrained")
    for axes, limit in zip(figure.subplots(1, len(ours)), ours, strict=True):
        for name, results, style in (("preorder", ours, "o-"), ("Moses2", theirs, "s")):
            points = [(one.seconds, one.scores.mean()) for one in results[limit]]
            axes.semilogx(*zip(*points, strict=True), style, label=name, markersize=4)
        for one in theirs[limit]:
            place = {"xytext": (4, -11), "textcoords": "offset points", "ha": "center"}
            label = one.search.replace(" pruning", "")
            axes.annotate(label, (one.seconds, one.scores.mean()), fontsize=7, **place)
        axes.set(title=f"distortion limit {limit}", xlabel="CPU seconds", ylabel="mean model score")
        axes.margins(0.12)
        axes.legend(loc="lower right")
    figure.savefig(path, dpi=100)


if __name__ == "__main__":
    run(main)
