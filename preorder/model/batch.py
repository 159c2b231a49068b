"""Texts, tokenized and cut into pieces short enough to parse, preorder and decode."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from preorder.core.constraints import Constraints
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.corpus.pieces import Piece, cut
from preorder.corpus.processor import TextProcessor
from preorder.corpus.sentence import Sentence
from preorder.model.arguments import checked_lines

MAX_PIECE_LENGTH = 100


@dataclass(frozen=True)
class Batch:
    """It has a row for each piece that the models see any of."""

    sentences: list[Sentence]
    pieces: list[list[Piece]]  # for each sentence; an empty one has none
    pretokenized: bool

    @staticmethod
    def read(processor: TextProcessor, lines: Iterable[str], pretokenized: bool = False) -> Batch:
        sentences = [processor.read(line, pretokenized) for line in checked_lines(lines)]
        return Batch.of(sentences, pretokenized)

    @staticmethod
    def of_pairs(processor: TextProcessor, lines: Iterable[str], pretokenized: bool) -> Batch:
        """For lines that are linked to their translations, and so are not cut into sentences."""
        sentences = (processor.read(line, pretokenized) for line in lines)
        return Batch.of([each._replace(is_whole=True) for each in sentences], pretokenized)

    @staticmethod
    def of(sentences: list[Sentence], pretokenized: bool) -> Batch:
        return Batch(sentences, [cut(each, MAX_PIECE_LENGTH) for each in sentences], pretokenized)

    @cached_property
    def rows(self) -> list[tuple[Sentence, Piece]]:
        lines = zip(self.sentences, self.pieces, strict=True)
        return [(line, piece) for line, pieces in lines for piece in pieces if piece.positions]

    @cached_property
    def tokens(self) -> Text:
        """As typed."""
        return Text.from_tokens(_seen(line.tokens, piece) for line, piece in self.rows)

    @cached_property
    def words(self) -> Text:
        """As the models see them."""
        return Text.from_tokens(_seen(line.words, piece) for line, piece in self.rows)

    @cached_property
    def constraints(self) -> dict[int, Constraints]:
        pieces = enumerate(piece for _, piece in self.rows)
        return {row: piece.constraints for row, piece in pieces if piece.constraints}

    def glued(self) -> Ragged:
        """Whether each token touches the one before, once the tokens between them are gone."""

        def flags(line: Sentence, piece: Piece) -> Sequence[bool]:
            if len(piece.positions) == len(piece.extent):
                return _seen(line.glued, piece)
            stops = [position + 1 for position in piece.positions]
            bounds = zip([piece.extent.start, *stops], stops, strict=False)
            return [all(line.glued[start:stop]) for start, stop in bounds]

        return Ragged.from_rows((flags(*row) for row in self.rows), bool)

    def by_line[Item](self, results: Iterable[Item]) -> Iterator[list[tuple[Piece, Item | None]]]:
        """Give each line's pieces the results of their rows."""
        stream = iter(results)
        for pieces in self.pieces:
            yield [(piece, next(stream) if piece.positions else None) for piece in pieces]


def _seen[Item](column: list[Item], piece: Piece) -> list[Item]:
    if len(piece.positions) == len(piece.extent):
        return column[piece.extent.start : piece.extent.stop]
    return [column[position] for position in piece.positions]
