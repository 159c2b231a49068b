"""Our decoder against Moses2 on one model: mean model score against CPU time, on one thread.

    python benchmarks/decoding.py MODEL TEXT --peers FOLDER --scratch FOLDER

The peers' folder holds moses2, CreateProbingPT and build_binary. Both decoders read the same
tokenized, preordered lines, and loading is not timed. Moses2's table is filtered to the input.
"""

import json
import os
import re
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from cyclopts import run

from preorder import Reorderer
from preorder.core.escaping import escape, unescape
from preorder.core.files import read_lines, write_lines
from preorder.core.text import Text
from preorder.corpus.processor import TextProcessor
from preorder.decode.decoder import Decoder
from preorder.decode.settings import SearchSettings
from preorder.lm.model import LanguageModel
from preorder.model import folder
from preorder.model.batch import Batch
from preorder.model.moses import escaped_arpa_lines, ini_lines
from preorder.model.translator import Translator
from preorder.phrases.moses_writer import phrase_table_lines
from preorder.phrases.table import PhraseTable

MOSES_SEARCHES = {
    "cube pruning 400": "-search-algorithm 1 -cube-pruning-pop-limit 400",
    "cube pruning 1,000": "-search-algorithm 1 -cube-pruning-pop-limit 1000",
    "stack 50": "-search-algorithm 0 -stack 50",
}
STACK_SIZES = (5, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 1000)


class Result(NamedTuple):
    search: str
    seconds: float
    scores: np.ndarray
    texts: list[str]


def main(
    model: Path,
    text: Path,
    *,
    peers: Path,
    scratch: Path,
    limits: tuple[int, ...] = (3, 10),
    lines: int | None = None,
) -> None:
    """Print a row for each of Moses2's settings, with our smallest stack that scores as well."""
    description = folder.describe(model)
    table, lm = PhraseTable.load(model / folder.TABLE), LanguageModel.load(model / folder.LM)
    inputs = preordered_lines(model, list(read_lines(text))[:lines])
    words = sum(len(line.split()) for line in inputs)
    write_lines(scratch / "input", inputs)
    binarize(table, lm, inputs, peers, scratch)

    print(f"{len(inputs):,} lines, {words:,} words\n")
    print("| limit | Moses2 | score | words/s | our stack | score | words/s | ratio | agree |")
    print("|---|---|---|---|---|---|---|---|---|")
    for limit in limits:
        weights = description.weights_for(limit)
        search = description.search.model_copy(update={"distortion_limit": limit})
        write_lines(scratch / "moses.ini", map(binary_ini, ini_lines(table, lm, weights, search)))
        theirs = run_moses(peers, scratch)
        ours: list[Result] = []
        for stack_size in STACK_SIZES:
            settings = SearchSettings(**search.model_dump() | {"stack_size": stack_size})
            ours.append(run_ours(Decoder(table, lm, weights, settings), str(stack_size), inputs))
            if ours[-1].scores.mean() >= max(result.scores.mean() for result in theirs):
                break
        for moses in theirs:
            match = next((one for one in ours if one.scores.mean() >= moses.scores.mean()), None)
            print(row(limit, words, moses, match), flush=True)
        points = [(one.search, one.seconds, one.scores.mean()) for one in theirs + ours]
        write_lines(scratch / f"limit-{limit}.json", [json.dumps(points)])


def preordered_lines(model: Path, lines: list[str]) -> list[str]:
    reorderer = Reorderer.load(model)
    batch = Batch.read(reorderer.processor, lines)
    words: Text = batch.words.permute(reorderer.piece_orders(batch, reorderer.parse(batch)))
    return [escape(" ".join(sentence)) for sentence in words]


def binarize(
    table: PhraseTable, lm: LanguageModel, inputs: list[str], peers: Path, scratch: Path
) -> None:
    """Moses2's fastest formats: probing tables with the reordering scores inside."""
    phrases = {
        " ".join(words[start : start + length]) + " "
        for words in map(str.split, inputs)
        for start in range(len(words))
        for length in range(1, table.max_source_length + 1)
    }
    write_lines(scratch / "table.txt", phrase_table_lines(table, True, phrases.__contains__))
    write_lines(scratch / "lm.arpa", escaped_arpa_lines(lm))
    options = "--num-scores 4 --num-lex-scores 8 --log-prob --input-pt table.txt --output-dir table"
    timed([peers / "CreateProbingPT", *options.split()], scratch)
    timed([peers / "build_binary", "lm.arpa", "lm.binary"], scratch)


def binary_ini(line: str) -> str:
    line = line.replace("PhraseDictionaryMemory", "ProbingPT").replace("phrase-table.gz", "table")
    line = line.replace("path=reordering-table.gz", "property-index=0")
    return line.replace("lm.arpa.gz", "lm.binary")


def run_moses(peers: Path, scratch: Path) -> list[Result]:
    command = [peers / "moses2", "-f", "moses.ini", "-threads", "1", "-output-hypo-score"]
    loading = min(timed(command, scratch)[0] for _ in range(2))
    results = []
    for name, options in MOSES_SEARCHES.items():
        seconds, output = timed([*command, *options.split(), "-i", "input"], scratch)
        scores, texts = zip(*re.findall(r"^(\S+) (.*?) *$", output, re.MULTILINE), strict=True)
        results.append(
            Result(name, seconds - loading, np.array(scores, float), list(map(unescape, texts)))
        )
    return results


def run_ours(decoder: Decoder, name: str, inputs: list[str]) -> Result:
    translator = Translator(Reorderer(TextProcessor.verbatim()), decoder)
    translator.nbest(["."])  # loads the compiled code
    for array in (*decoder.table.arrays, decoder.lm.cells):
        array.view(np.uint8).ravel()[::4096].sum()  # maps each page, as Moses2's loading does
    start = time.process_time()
    found = [best for (best,) in translator.nbest(inputs)]
    seconds = time.process_time() - start
    scores, texts = [one.score for one in found], [unescape(one.text) for one in found]
    return Result(name, seconds, np.array(scores), texts)


def row(limit: int, words: int, moses: Result, ours: Result | None) -> str:
    cells = [limit, moses.search, f"{moses.scores.mean():.4f}", f"{words / moses.seconds:,.0f}"]
    if ours is None:
        cells += ["not reached", "", "", "", ""]
    else:
        # Where both chose the same words, they should give them the same score.
        same = np.array(moses.texts) == np.array(ours.texts)
        agree = np.isclose(moses.scores, ours.scores, rtol=1e-5, atol=1e-3)[same]
        cells += [ours.search, f"{ours.scores.mean():.4f}", f"{words / ours.seconds:,.0f}"]
        cells += [f"{moses.seconds / ours.seconds:.1f}x", f"{agree.sum()} of {same.sum()}"]
    return f"| {' | '.join(map(str, cells))} |"


def timed(command: list[Path | str], cwd: Path) -> tuple[float, str]:
    """A program's CPU seconds and output."""
    before = os.times()
    done = subprocess.run(command, cwd=cwd, input="", capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr[-2000:]}")
    after = os.times()
    seconds = after.children_user + after.children_system
    return seconds - before.children_user - before.children_system, done.stdout


if __name__ == "__main__":
    run(main)
