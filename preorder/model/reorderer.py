"""Preordering alone, to put in front of any translation system."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from os import PathLike
from typing import Any

from preorder.core import storage
from preorder.core.borrowing import one_blas_thread
from preorder.core.constraints import constrain
from preorder.core.parallel import usable_threads
from preorder.core.ragged import Ragged
from preorder.core.trees import Trees
from preorder.corpus.pieces import Piece
from preorder.corpus.processor import TextProcessor
from preorder.corpus.restoring import Segment, with_ends
from preorder.corpus.sentence import OutputWord, Sentence
from preorder.model import folder
from preorder.model.arguments import checked_number, checked_path
from preorder.model.batch import MAX_PIECE_LENGTH, Batch
from preorder.model.parts import ReorderingParts
from preorder.reorder.interface import Preorderer, Source
from preorder.reorder.registry import load_preorderer
from preorder.syntax.parser import Parser, load_parser


@dataclass(frozen=True)
class Reorderer:
    """Puts source words in the target language's order. Safe to call from several threads."""

    processor: TextProcessor
    parser: Parser | None = None
    preorderer: Preorderer | None = None
    threads: int = 1
    origin: folder.Origin | None = None

    @staticmethod
    def load(path: str | PathLike[str], threads: int | None = None) -> Reorderer:
        """Open a model folder. By default, a batch of lines is shared among all CPUs."""
        path = checked_path("the model", path)
        if threads is not None:
            threads = checked_number("the number of threads", threads, 0)
        stored = folder.ModelFolder.open(path)
        with storage.private_copies():
            return replace(Reorderer.from_parts(stored.reordering, threads), origin=stored.origin)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the folder's path: another process loads the same files."""
        return _reopen, (folder.unchanged(self.origin), self.threads)

    @staticmethod
    def from_parts(parts: ReorderingParts, threads: int | None) -> Reorderer:
        name, preorderer = parts.name, parts.preorderer
        return Reorderer(
            TextProcessor.load(parts.text),
            load_parser(parts.parser) if parts.parser else None,
            load_preorderer(name, preorderer) if name and preorderer else None,
            usable_threads(threads),
        )

    def reorder(self, lines: Iterable[str], pretokenized: bool = False) -> list[str]:
        """Each line's tokens as typed, in their new order and joined by spaces."""
        batch = Batch.read(self.processor, lines, pretokenized)
        return [
            " ".join(sentence.tokens[position] for position in order)
            for sentence, order in zip(batch.sentences, self.line_orders(batch), strict=True)
        ]

    def indices(self, lines: Iterable[str], pretokenized: bool = False) -> list[list[int]]:
        """The positions of each line's tokens, from 0, in their new order."""
        return self.line_orders(Batch.read(self.processor, lines, pretokenized))

    def line_orders(self, batch: Batch) -> list[list[int]]:
        orders = self.piece_orders(batch, self.parse(batch)).to_lists()
        lines = zip(batch.sentences, batch.by_line(orders), strict=True)
        return [
            [position for piece, order in pieces for position in _whole(sentence, piece, order)]
            for sentence, pieces in lines
        ]

    def parse(self, batch: Batch) -> Trees | None:
        """A tree for each piece, if the system reads trees or their tags."""
        if self.parser is None:
            return None
        return self.parser.parse(batch.tokens, self.threads, MAX_PIECE_LENGTH, glued=batch.glued())

    def piece_orders(self, batch: Batch, trees: Trees | None) -> Ragged:
        if self.preorderer is None or len(batch.words) == 0:
            return batch.words.sentences.positions()
        with one_blas_thread:
            orders = self.preorderer.orders(Source(batch.words, trees), self.threads)
        constrain(orders, batch.constraints)
        return orders


def _whole(sentence: Sentence, piece: Piece, order: list[int] | None) -> Sequence[int]:
    """A piece's order among the sentence's positions, with the ends of its spans."""
    if order is None:
        return piece.extent
    positions = [piece.positions[place] for place in order]
    if piece.is_plain:
        return positions
    copies = [Segment([position], [OutputWord(None, position)]) for position in positions]
    return [position for each in with_ends(sentence, piece, copies) for position in each.source]


@lru_cache(4)  # a pool sends the model anew with every task
def _reopen(origin: folder.Origin, threads: int) -> Reorderer:
    return Reorderer.load(origin.path, threads)
