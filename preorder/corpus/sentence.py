"""A text on its way to the decoder, and the words that come back."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from preorder.corpus.spacing import without_joiner
from preorder.messages.accelerators import Accelerator
from preorder.messages.atoms import Atom
from preorder.messages.characters import NO_BREAK_SPACES, visible
from preorder.messages.layout import Layout


class Term(NamedTuple):
    """A glossary's term whose translation is forced. The models see only its last token."""

    first: int
    translation: str
    words: Sequence[str]  # the same in the models' own; none if they lack some


class Sentence(NamedTuple):
    """A line, or a message of any number of sentences. Mappings go by position."""

    typed: str
    tokens: list[str]  # as typed, for the parser
    words: list[str]  # truecased and masked, for the models
    glued: list[bool]  # whether each token touches the one before it
    atoms: Mapping[int, Atom] = {}
    spans: Mapping[int, int] = {}  # from an opening end to its closing one
    spaces: Mapping[int, str] = {}  # the white space before a token, unless it is one space
    layout: Layout | None = None  # a line has none
    terms: Mapping[int, Term] = {}  # by their last tokens
    accelerator: Accelerator | None = None
    shouts: bool = False  # whether it is all in capitals
    syntax: str | None = None
    stray: str = ""  # symbols that would be read as syntax if a translated word had them
    is_whole: bool = False  # whether it stays uncut where it can, as a line does in Moses

    def gap(self, position: int) -> str:
        """The white space before a token, as it is to be copied."""
        space = self.spaces.get(position, " ")
        is_kept = self.layout is not None or space in NO_BREAK_SPACES
        return "" if self.glued[position] else space if is_kept and space.isspace() else " "

    def copy(self, position: int) -> str:
        """What stands in the output for a token that the models do not translate."""
        if position in self.atoms:
            return self.atoms[position].text
        term = self.terms.get(position)
        return term.translation if term else self.tokens[position]

    def spelling(self, output: OutputWord) -> str:
        """Of a word of its translation, before any capital is given to it."""
        word, source = output
        return without_joiner(word) if word else self.copy(source or 0)

    def expected(self) -> str:
        """The source for the check to compare with: its terms and frames are translated."""
        if not (self.atoms or self.terms or self.accelerator):
            return visible(self.typed)
        hidden = {at for last, term in self.terms.items() for at in range(term.first, last)}
        kept = (at for at in range(len(self.tokens)) if at not in hidden)
        return "".join(self.gap(position) + self.copy(position) for position in kept)

    @property
    def ends(self) -> set[int]:
        return {*self.spans, *self.spans.values()}


class OutputWord(NamedTuple):
    word: str | None  # None copies the source token
    source: int | None  # the position of a linked source token
