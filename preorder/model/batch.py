"""Lines of input, tokenized and cut into pieces short enough to parse, preorder and decode."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.corpus.pieces import split_long
from preorder.corpus.processor import TextProcessor
from preorder.corpus.sentence import Sentence
from preorder.model.arguments import checked_lines

Result = TypeVar("Result")

MAX_PIECE_LENGTH = 100


@dataclass(frozen=True)
class Batch:
    sentences: list[Sentence]
    pieces: list[list[range]]  # for each line; an empty line has none
    tokens: Text  # a row for each piece, as typed
    words: Text  # the same, as the models see them
    pretokenized: bool

    @staticmethod
    def read(
        processor: TextProcessor,
        lines: Iterable[str],
        pretokenized: bool = False,
        mark: Callable[[Sentence], Sentence] = lambda sentence: sentence,
    ) -> "Batch":
        sentences = [mark(processor.read(line, pretokenized)) for line in checked_lines(lines)]
        pieces = [split_long(sentence.tokens, MAX_PIECE_LENGTH) for sentence in sentences]
        cuts = [
            (sentence, slice(piece.start, piece.stop))
            for sentence, its_pieces in zip(sentences, pieces, strict=True)
            for piece in its_pieces
        ]
        tokens = Text.from_tokens(sentence.tokens[cut] for sentence, cut in cuts)
        words = Text.from_tokens(sentence.words[cut] for sentence, cut in cuts)
        return Batch(sentences, pieces, tokens, words, pretokenized)

    def glued(self) -> Ragged:
        """For each piece, whether each of its tokens touches the one before."""
        flags = (sentence.glued for sentence in self.sentences)
        return self.tokens.sentences.with_values(Ragged.from_rows(flags, bool).values)

    def by_line(self, results: Iterable[Result]) -> Iterator[list[tuple[int, Result]]]:
        """Group a result for each piece by line, each with the position where its piece starts."""
        stream = iter(results)
        for pieces in self.pieces:
            starts = (piece.start for piece in pieces)
            yield list(zip(starts, islice(stream, len(pieces)), strict=True))
