"""Alignment, tables and the language model, against the programs that Moses trains with.

    python benchmarks/training.py CONFIG PAIR --peers FOLDER --scratch FOLDER

Run it where the workflow has built the pair, which must have gold links. The peers' folder holds
fast_align, atools, get-lexical.perl, extract, score, consolidate, lexical-reordering-score,
CreateProbingPT, lmplz and build_binary. Each program gets one thread, and its input in its own
format. Our times include starting Python, with the compiled code cached.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cyclopts import run
from measuring import Cost, measure, megabytes, open_plan, preorder, print_table

from preorder.align.quality import alignment_quality
from preorder.core.escaping import escape
from preorder.core.files import read_lines, write_lines
from preorder.core.links import load_links, read_pharaoh, save_links
from preorder.core.text import Text
from preorder.corpus.spacing import without_joiner
from preorder.phrases.spelling import as_table, load_phrases

Part = Literal["alignment", "tables", "lm"]
Row = tuple[str, str, Cost, str]

ALIGNERS = {
    "HMM": {},
    "fast_align's model": {"model": "fast_align"},
}
AS_MOSES = {"smoothing": "none", "max_options": None, "lexicon_options": 0}


def main(
    config: Path,
    pair: str,
    *,
    peers: Path,
    scratch: Path,
    parts: tuple[Part, ...] = ("alignment", "tables", "lm"),
) -> None:
    """Print each program's cost. The tables are made from fast_align's links."""
    plan, work = open_plan(config, pair), Path("work", pair)
    bench = Bench(peers.resolve(), scratch.resolve(), Path(f"{plan.study.pair.gold}.align"))
    bench.write_corpus(work)
    for part in parts:
        rows = list(getattr(bench, part)())
        print_table(
            "step | program | CPU s | wall s | MB | ratio | result",
            ((*row[:3], f"{rows[0][2].cpu / row[2].cpu:.1f}x", row[3]) for row in rows),
        )


@dataclass(frozen=True)
class Bench:
    peers: Path
    scratch: Path
    gold: Path

    def write_corpus(self, work: Path) -> None:
        """The gold pairs and then the training corpus, in lower case."""
        for side, file in (("source", "source.txt"), ("target", "reference-0.txt")):
            gold = Text.from_tokens(map(str.split, read_lines(work / "sets/gold" / file)))
            text = Text.concatenate([gold, Text.load(work / "corpus" / side)]).lowercase()
            text = text.respell(map(without_joiner, text.vocabulary.words))
            text.save(self.scratch / side)
            write_lines(self.scratch / f"{side}.txt", (escape(" ".join(words)) for words in text))
        sides = (read_lines(self.scratch / f"{side}.txt") for side in ("source", "target"))
        write_lines(self.scratch / "both.txt", map(" ||| ".join, zip(*sides, strict=True)))

    def alignment(self) -> Iterator[Row]:
        theirs = self.shell(
            "fast_align -i both.txt -d -o -v > forward",
            "fast_align -i both.txt -d -o -v -r > reverse",
            "atools -i forward -j reverse -c grow-diag-final-and > links.txt",
        )
        lengths = [
            Text.load(self.scratch / side).sentences.lengths for side in ("source", "target")
        ]
        save_links(self.scratch / "their-links", read_pharaoh(self.scratch / "links.txt", *lengths))
        count = len(list(read_lines(self.gold)))
        gold = [
            read_pharaoh(self.gold, *(side[:count] for side in lengths), p) for p in (False, True)
        ]

        def error(name: str) -> str:
            found = load_links(self.scratch / name).take(range(count))
            return f"error {alignment_quality(found, *gold).error_rate:.3f}"

        yield "alignment", "fast_align", theirs, error("their-links")
        for name, settings in ALIGNERS.items():
            costs = [
                self.ours("align source target --output directions", settings),
                self.ours("symmetrize directions --output links"),
            ]
            yield "", name, Cost.total(costs), error("links")

    def tables(self) -> Iterator[Row]:
        sort, model = "sort -S 2G --parallel 1 -T .", "hier-mslr-bidirectional-fe"
        scored = self.shell(
            "rm -f lex.e2f lex.f2e; get-lexical.perl source.txt target.txt links.txt lex",
            "extract target.txt source.txt links.txt pairs 7 orientation --model hier-mslr",
            *(f"{sort} -o {name} {name}" for name in ("pairs", "pairs.inv", "pairs.o")),
            "score pairs lex.f2e direct",
            "score pairs.inv lex.e2f inverse --Inverse",
            f"{sort} -o inverse inverse",
            "consolidate direct inverse table",
            f"lexical-reordering-score pairs.o 0.5 moves. --model 'hier mslr {model}'",
        )
        # Joining the two tables is not timed: Moses's own tool for that needs a further library.
        self.shell(
            f"zcat moves.{model}.gz | cut -d'|' -f7 | sed 's/^ /{{{{LexRO /; s/ *$/}}}}/' "
            "| paste -d' ' table - > joined; rm -rf pairs* direct inverse table probing"
        )
        binarized = self.shell(
            "CreateProbingPT --num-scores 4 --num-lex-scores 8 --log-prob --input-pt joined "
            "--output-dir probing"
        )
        with (self.scratch / "joined").open("rb") as table:
            yield (
                "tables",
                "Moses",
                Cost.total([scored, binarized]),
                f"{sum(1 for _ in table):,} pairs",
            )
        cost = self.ours("extract source target their-links --output phrases", AS_MOSES)
        yield "", "ours", cost, f"{len(as_table(load_phrases(self.scratch / 'phrases'))):,} pairs"

    def lm(self) -> Iterator[Row]:
        theirs = self.shell(
            "lmplz -o 5 -S 1G -T . < target.txt > lm.arpa", "build_binary lm.arpa lm.binary"
        )
        yield "language model", "lmplz", theirs, f"{megabytes(self.scratch / 'lm.binary')} MB"
        cost = self.ours("train-lm target --output lm", {"prune": []})
        yield "", "ours", cost, f"{megabytes(self.scratch / 'lm')} MB"

    def shell(self, *commands: str) -> Cost:
        script = 'PATH="$0:$PATH"; set -o pipefail; '
        return Cost.total(
            measure(["bash", "-c", script + command, self.peers], cwd=self.scratch)
            for command in commands
        )

    def ours(self, command: str, settings: dict | None = None) -> Cost:
        options = ["--settings", json.dumps(settings)] if settings else []
        return measure(preorder(*command.split(), *options, "--threads", 1), cwd=self.scratch)


if __name__ == "__main__":
    run(main)
