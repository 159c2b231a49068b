"""Our `plain-mert` against Moses's MERT, on one model and dev set, from the same flat weights.

    python benchmarks/tuning.py MODEL SOURCE REFERENCE --peers FOLDER --scratch FOLDER

Moses's loop is that of mert-moses.pl: Moses2 writes 100 distinct translations of each sentence,
then extractor and mert run on all the lists so far. Both sides maximize BLEU over the model's own
tokens. The peers' folder holds those three programs, CreateProbingPT and build_binary.
"""

import re
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from cyclopts import run
from measuring import measure, print_table
from moses2 import Moses2, Search
from sacrebleu import corpus_bleu

from preorder import Translator
from preorder.core.escaping import escape
from preorder.core.files import read_lines, write_lines
from preorder.corpus.spacing import without_joiner
from preorder.corpus.tokenizers.base import Tokenizer
from preorder.model import folder
from preorder.model.dev_set import DevSet
from preorder.model.moses import MOSES_FEATURES
from preorder.tune.loop import tune
from preorder.tune.pool import Pool
from preorder.tune.settings import TunerSettings

Progress = list[
    tuple[float, float]
]  # CPU seconds so far, and the BLEU of that iteration's decoding


def main(
    model: Path,
    source: Path,
    reference: Path,
    *,
    peers: Path,
    scratch: Path,
    iterations: int = 10,
    restarts: int = 2,
) -> None:
    """Print both sides' progress, and their time to the highest BLEU that both reach.

    Parameters
    ----------
    restarts
        Moses's random starting points. Its own default, 20, takes far longer.
    """
    lines, references = list(read_lines(source)), list(read_lines(reference))
    moses = Moses2(model, peers.resolve(), scratch)
    moses.binarize()
    ours = tune_ours(model, lines, references)
    theirs, best = [], max(bleu for _, bleu in ours)
    for step in tune_theirs(moses, lines, references, restarts):
        theirs.append(step)
        if step[1] >= best or len(theirs) == iterations:
            break
    goal = min(best, max(bleu for _, bleu in theirs))
    print_table(
        f"tuner | BLEU by iteration | CPU seconds in all | to BLEU {goal:.2f}",
        (
            (
                name,
                ", ".join(f"{bleu:.2f}" for _, bleu in steps),
                f"{steps[-1][0]:.0f}",
                f"{next(seconds for seconds, bleu in steps if bleu >= goal):.0f}",
            )
            for name, steps in (("Moses", theirs), ("ours", ours))
        ),
    )


def tune_ours(model: Path, lines: list[str], references: list[str]) -> Progress:
    start, times, settings = time.process_time(), [], TunerSettings(optimizer="plain-mert")
    translator = Translator.load(model, memory=False, threads=1)
    processor, models = translator.reorderer.processor, translator.decoder.model
    dev = DevSet(processor, translator.read(lines), [references], models, characters=False)

    def decode(weights: np.ndarray) -> Pool:
        pool = dev.decode(folder.describe(model).search, settings.nbest, 1, weights)
        times.append(time.process_time() - start)
        return pool

    trials = tune(decode, models.features.start, models.features.tuned, settings).trials
    return list(zip(times, (trial.bleu for trial in trials), strict=True))


def tune_theirs(
    moses: Moses2, lines: list[str], references: list[str], restarts: int
) -> Iterator[tuple[float, float]]:
    scratch, processor = moses.scratch, Translator.load(moses.model).reorderer.processor
    split = Tokenizer(processor.target_language, processor.settings.split_hyphens)
    references = [escape(" ".join(split(line).masked())).lower() for line in references]
    write_lines(scratch / "reference", references)
    moses.write_input(lines)
    features = moses.models.features
    weights, seconds, earlier = features.named(features.start), 0.0, []
    while True:
        moses.configure(weights, folder.describe(moses.model).search.distortion_limit)
        seconds += moses.run(
            f"-i input {Search.cube(400).options} -n-best-list nbest 100 distinct"
        ).cpu
        outputs = [plain(line) for line in read_lines(scratch / "output")]
        yield seconds, corpus_bleu(outputs, [references], tokenize="none", force=True).score

        entries = [line.split("|||") for line in read_lines(scratch / "nbest")]
        write_lines(
            scratch / "nbest", (f"{n}||| {plain(t)} |||{f}|||{s}" for n, t, f, s in entries)
        )
        roles = [MOSES_FEATURES[name] for name in re.findall(r"(\S+)=", entries[0][2])]
        start = [weight for role in roles for weight in weights[role]]
        rows = start, [0] * len(start), [1] * len(start)  # and the range of random starts
        write_lines(scratch / "init.opt", (" ".join(map(str, row)) for row in rows))
        latest = len(earlier)
        earlier.append(latest)
        features, scores = (
            ",".join(f"{name}{n}" for n in earlier) for name in ("features", "scores")
        )
        for command in (
            f"extractor -r reference -n nbest --ffile features{latest} --scfile scores{latest}",
            f"mert -d {len(start)} -n {restarts} -r 1 --ffile {features} --scfile {scores}",
        ):
            program, *options = command.split()
            seconds += measure([moses.peers / program, *options], cwd=scratch).cpu
        tuned = map(float, (scratch / "weights.txt").read_text().split())
        weights |= {role: [next(tuned) for _ in weights[role]] for role in roles}


def plain(text: str) -> str:
    return " ".join(map(without_joiner, text.split())).lower()


if __name__ == "__main__":
    run(main)
