"""Measure a model's memory, near matches, learning and confidence, on other projects' catalogs.

It needs RapidFuzz, which finds the plain fuzzy matches. The model itself is not changed.
"""

import random
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from cyclopts import run
from measuring import print_table
from rapidfuzz import fuzz, process
from sacrebleu import CHRF
from scipy.stats import spearmanr

from preorder import Message, Translator
from preorder.core.files import read_lines, write_lines
from preorder.corpus.languages import Languages
from preorder.corpus.reading import read_pairs
from preorder.corpus.settings import Corpus
from preorder.memory.stored import StoredShelf

Pairs = list[tuple[str, str]]
_CHRF = CHRF()


def main(
    model: Path,
    others: list[Path],
    *,
    scratch: Path,
    held_out: Path | None = None,
    parts: tuple[str, ...] = ("recall", "near", "confidence", "learning", "speed"),
) -> None:
    """`others` are corpora that the model has not seen, and `held_out` is a set in `work/`.

    `scratch` gets the two halves of each, as TSV files for a rebuild to be compared with.
    """
    translator = Translator.load(model)
    processor = translator.reorderer.processor
    languages = Languages(processor.source_language, processor.target_language)
    corpora = [list(dict(read_pairs(Corpus(path=str(path)), languages)).items()) for path in others]
    everything = list(dict(pair for pairs in corpora for pair in pairs).items())
    rows: list[tuple[str, str]] = []
    if "recall" in parts:
        rows.append(("approved translations that come back", recall(model, translator)))
    if "near" in parts:
        rows += near_matches(model, translator, everything)
    if "confidence" in parts:
        rows.append(
            ("others: Spearman of confidence, of score", confidence(translator, everything))
        )
        if held_out:
            sides = (read_lines(held_out / name) for name in ("source.txt", "reference-0.txt"))
            pairs, machine = list(zip(*sides, strict=True)), without_recall(translator)
            rows.append(("held out: the same", confidence(machine, pairs)))
    for number, pairs in enumerate(corpora if "learning" in parts else ()):
        name = f"{others[number]}: chrF before, after learning half"
        rows.append((name, learning(model, pairs, scratch / str(number))))
    if "speed" in parts:
        rows += speed(model, everything, scratch / "speed")
    print_table("measure | value", rows)


def chrf(outputs: list[str], pairs: Pairs) -> float:
    return _CHRF.corpus_score(outputs, [[target for _, target in pairs]]).score


def translated(translator: Translator, pairs: Pairs) -> list[str]:
    return translator.translate([source for source, _ in pairs])


def without_recall(translator: Translator) -> Translator:
    """It still uses near matches, which come from the training pairs alone."""
    return Translator(
        translator.reorderer,
        translator.decoder,
        translator.grapher,
        knowledge=type(translator.knowledge)(calibration=translator.knowledge.calibration),
    )


def recall(model: Path, translator: Translator) -> str:
    """A message that has several approved translations must get one of them."""
    approved: dict[Message, set[str]] = {}
    for source, target, context, count, _ in StoredShelf.load(model / "memory"):
        approved.setdefault(Message(source, None, count, context), set()).add(target)
    found = zip(approved.values(), translator.rated(approved), strict=True)
    outcomes = [(x.text in own, x.rating and x.rating.origin == "memory") for own, x in found]
    same, recalled = map(sum, zip(*outcomes, strict=True))
    return f"{same:,} of {len(approved):,}; {recalled:,} from the memory"


def near_matches(model: Path, translator: Translator, pairs: Pairs) -> list[tuple[str, str]]:
    known = {" ".join(x.source.split()): x.target for x in StoredShelf.load(model / "memory")}
    choices, plain, rows = list(known), Translator.load(model, memory=False), []
    best = [process.extractOne(x, choices, scorer=fuzz.ratio, score_cutoff=70) for x, _ in pairs]
    for low, high in ((85, 100), (70, 85)):
        near = [
            (pair, x[0]) for pair, x in zip(pairs, best, strict=True) if x and low <= x[1] < high
        ]
        own = [pair for pair, _ in near]
        outputs = [known[x] for _, x in near], translated(plain, own), translated(translator, own)
        name = f"{len(own)} matches of {low} to {high - 1}%: chrF of match, --no-memory, ours"
        rows.append((name, ", ".join(f"{chrf(each, own):.1f}" for each in outputs)))
    return rows


def confidence(translator: Translator, pairs: Pairs) -> str:
    found = zip(translator.nbest([source for source, _ in pairs]), pairs, strict=True)
    rated = [(x, _CHRF.sentence_score(x.text, [pair[1]]).score) for (x,), pair in found]

    def correlations(own: list) -> str:
        columns = [x.confidence for x, _ in own], [x.score / len(x.source) for x, _ in own]
        scores = [score for _, score in own]
        return ", ".join(f"{spearmanr(column, scores).statistic:.3f}" for column in columns)

    machine = [each for each in rated if each[0].origin == "machine"]
    return f"{correlations(rated)} on {len(rated):,}; {correlations(machine)} by machine"


def learning(model: Path, pairs: Pairs, scratch: Path) -> str:
    pairs = random.Random(0).sample(pairs, len(pairs))
    first, second = pairs[::2], pairs[1::2]
    for name, half in (("learnt", first), ("unseen", second)):
        write_lines(scratch / f"{name}.tsv", map("\t".join, half))
    translator = Translator.load(fresh_copy(model, scratch))
    before = chrf(translated(translator, second), second)
    translator.learn(first)
    return f"{before:.2f}, {chrf(translated(translator, second), second):.2f} on {len(second):,}"


def speed(model: Path, pairs: Pairs, scratch: Path) -> list[tuple[str, str]]:
    """Wall times. The first of each kind also fills the cache of compiled code."""
    write_lines(scratch / "fifty.tsv", map("\t".join, pairs[:50]))
    commands, calls = [], []
    for _ in range(4):
        command = [sys.executable, "-m", "preorder", "learn", fresh_copy(model, scratch)]
        started = time.perf_counter()
        subprocess.run([*command, scratch / "fifty.tsv"], check=True, capture_output=True)
        commands.append(time.perf_counter() - started)
    translator = Translator.load(scratch / "model")
    for pair in pairs[50:100]:
        started = time.perf_counter()
        translator.learn([pair])
        calls.append(1000 * (time.perf_counter() - started))
    back = translated(Translator.load(scratch / "model"), pairs[:100])
    return [
        ("`preorder learn` of 50 pairs, worst of 3", f"{max(commands[1:]):.2f} s"),
        (
            "one pair: first, median, worst",
            f"{calls[0]:.0f}, {median(calls):.0f}, {max(calls[1:]):.0f} ms",
        ),
        (
            "of those 100, come back",
            str(sum(a == b for a, (_, b) in zip(back, pairs, strict=False))),
        ),
    ]


def fresh_copy(model: Path, scratch: Path) -> Path:
    shutil.rmtree(scratch / "model", ignore_errors=True)
    return shutil.copytree(model, scratch / "model")


if __name__ == "__main__":
    run(main)
