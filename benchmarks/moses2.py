"""A model of ours in Moses2's fastest formats, and runs of Moses2 on it."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from measuring import Cost, measure

from preorder import Reorderer
from preorder.core.escaping import escape, unescape
from preorder.core.files import read_lines, write_lines
from preorder.decode.features import Weights
from preorder.decode.log_linear import LogLinearModel
from preorder.model import folder
from preorder.model.batch import Batch
from preorder.model.moses import escaped_arpa_lines, ini_lines
from preorder.model.scoring import load_log_linear
from preorder.phrases.moses_writer import phrase_table_lines
from preorder.phrases.spelling import as_table


class Search(NamedTuple):
    name: str
    options: str

    @staticmethod
    def cube(pops: int) -> Search:
        return Search(
            f"cube pruning {pops:,}", f"-search-algorithm 1 -cube-pruning-pop-limit {pops}"
        )

    @staticmethod
    def stack(size: int) -> Search:
        return Search(f"stack {size}", f"-search-algorithm 0 -stack {size}")


class Result(NamedTuple):
    search: str
    seconds: float  # of CPU time, less loading
    scores: np.ndarray
    texts: list[str]


@dataclass(frozen=True)
class Moses2:
    """Probing tables with the reordering scores inside, kept in `scratch` for the next run."""

    model: Path
    peers: Path
    scratch: Path

    @cached_property
    def models(self) -> LogLinearModel:
        """Without the guesser: each word that Moses2 copies in place of a guess costs it 100."""
        parts = folder.ModelFolder.open(self.model).scoring
        return load_log_linear(parts.model_copy(update={"guesser": None}))

    def tuned_weights(self, limit: int) -> Weights:
        stored = folder.ModelFolder.open(self.model)
        weights = stored.weights(load_log_linear(stored.scoring).features, limit)
        return {name: weights[name] for name in self.models.features.names}

    @property
    def files(self) -> list[Path]:
        return [self.scratch / "table", self.scratch / "lm.binary"]

    def binarize(self) -> None:
        if (self.scratch / "lm.binary").exists():
            return
        write_lines(
            self.scratch / "table.txt", phrase_table_lines(as_table(self.models.table), True)
        )
        options = (
            "--num-scores 4 --num-lex-scores 8 --log-prob --input-pt table.txt --output-dir table"
        )
        measure([self.peers / "CreateProbingPT", *options.split()], cwd=self.scratch)
        (self.scratch / "table.txt").unlink()
        write_lines(self.scratch / "lm.arpa", escaped_arpa_lines(self.models.lm))
        measure([self.peers / "build_binary", "lm.arpa", "lm.binary"], cwd=self.scratch)

    def write_input(self, lines: list[str]) -> list[str]:
        """The lines as the model's decoder sees them."""
        reorderer = Reorderer.load(self.model)
        batch = Batch.read(reorderer.processor, lines)
        words = batch.words.permute(reorderer.piece_orders(batch, reorderer.parse(batch)))
        pieces = batch.by_line(escape(" ".join(piece)) for piece in words)
        inputs = [" ".join(piece for _, piece in line if piece) for line in pieces]
        write_lines(self.scratch / "input", inputs)
        return inputs

    def configure(self, weights: Weights, limit: int) -> None:
        search = folder.describe(self.model).search.model_copy(update={"distortion_limit": limit})
        ini = "\n".join(ini_lines(self.models.table, self.models.lm, weights, search))
        ini = ini.replace("PhraseDictionaryMemory", "ProbingPT").replace("phrase-table.gz", "table")
        ini = ini.replace("path=reordering-table.gz", "property-index=0")
        write_lines(self.scratch / "moses.ini", [ini.replace("lm.arpa.gz", "lm.binary")])

    def run(self, options: str = "") -> Cost:
        command = [self.peers / "moses2", *f"-f moses.ini -threads 1 {options}".split()]
        return measure(command, stdout=self.scratch / "output", cwd=self.scratch)

    @cached_property
    def loading_seconds(self) -> float:
        return min(self.run().cpu for _ in range(2))

    def translate(self, search: Search) -> tuple[Result, Cost]:
        loading, cost = (
            self.loading_seconds,
            self.run(f"-output-hypo-score -i input {search.options}"),
        )
        scores, texts = read_scored(self.scratch / "output")
        return Result(search.name, cost.cpu - loading, scores, texts), cost


def read_scored(path: Path) -> tuple[np.ndarray, list[str]]:
    """Moses2's lines of a total and a translation."""
    fields = [re.split(" |$", line.strip(), maxsplit=1) for line in read_lines(path)]
    return np.array([score for score, _ in fields], float), [unescape(text) for _, text in fields]
