"""From a line to tokens. A language only decides how a run without white space is cut."""

import re
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NamedTuple

from preorder.core.errors import PreorderError
from preorder.corpus.languages import (
    base_language,
    is_unspaced,
    missing_tokenizer,
    tokenizer_module,
)
from preorder.messages.accelerators import Accelerator, take_accelerator
from preorder.messages.atoms import Atom, as_atom, find_atoms
from preorder.messages.characters import BLANKS, as_token, normalized, visible
from preorder.messages.patterns import Kind, may_hold_markup

# Takes a run and the first character of the next one; returns pieces that spell the run exactly.
Cutter = Callable[[str, str], Sequence[str]]

MAX_RUN = 2000  # characters; MeCab and sacremoses fail or crawl on far longer ones
_RUN = re.compile(f"([{BLANKS}]*)([^{BLANKS}]{{0,{MAX_RUN}}})")


class Tokenized(NamedTuple):
    tokens: list[str]
    glued: list[bool]  # whether each token touches the one before it
    atoms: dict[int, Atom]  # by position
    spaces: dict[int, str]  # before a token, or at the end, unless it is one space between tokens
    accelerator: Accelerator | None = None

    def masked(self) -> list[str]:
        words = self.tokens.copy()
        for place, atom in self.atoms.items():
            if atom.kind != Kind.WORD:
                words[place] = atom.mask
        return words


def split_at_spaces(line: str, verbatim: bool = False, with_spaces: bool = False) -> Tokenized:
    """For text that is already tokenized. If `verbatim`, no token is changed or is an atom."""
    line = line if verbatim else normalized(line)
    tokens = line.split()
    found = enumerate(map(as_atom, tokens)) if not verbatim and may_hold_markup(line) else ()
    atoms = {place: atom for place, atom in found if atom}
    gaps = enumerate(re.split(r"\S+", line) if with_spaces else ())
    spaces = {at: gap for at, gap in gaps if gap and (gap != " " or at in (0, len(tokens)))}
    return Tokenized(tokens, [False] * len(tokens), atoms, spaces)


class Tokenizer:
    """Safe to share between threads."""

    def __init__(self, language: str, split_hyphens: bool = True) -> None:
        try:
            module = import_module(tokenizer_module(language))
        except ModuleNotFoundError as error:
            raise PreorderError(missing_tokenizer(language)) from error
        self._cut: Cutter = module.create(language, split_hyphens)
        self._spaced = not is_unspaced(language) and base_language(language) != "ko"

    def __call__(
        self,
        line: str,
        syntax: str | None = None,
        is_word: Callable[[str], bool] = lambda _: False,
    ) -> Tokenized:
        """`is_word` helps to tell an accelerator's mark from the `_` of a name."""
        text, accelerator = normalized(visible(line)), None
        found = find_atoms(text, syntax, self._spaced)
        if "_" in text or "&" in text:
            text, accelerator = take_accelerator(text, found, is_word)
            found = find_atoms(text, syntax, self._spaced) if accelerator else found
        result, done = Tokenized([], [], {}, {}, accelerator), 0
        for start, atom in found:
            result.glued.append(not self._add_text(text[done:start], result))
            result.atoms[len(result.tokens)] = atom
            result.tokens.append(as_token(atom.text))
            done = start + len(atom.text)
        self._add_text(text[done:], result)
        if result.glued:
            result.glued[0] = False
        for place in (0, len(result.tokens)):
            if (text[-1:] if place else text[:1]) == " ":
                result.spaces.setdefault(place, " ")
        return result

    def _add_text(self, text: str, result: Tokenized) -> str:
        """Returns the white space at its end."""
        tokens, glued, runs = result.tokens, result.glued, _RUN.findall(text)
        for (blank, run), (_, following) in zip(runs, [*runs[1:], ("", "")], strict=False):
            if blank and blank != " ":
                result.spaces[len(tokens)] = blank
            if not run:
                return blank
            pieces = self._cut(run, following[:1])
            tokens += pieces
            glued.append(not blank)
            if len(pieces) > 1:
                glued += [True] * (len(pieces) - 1)
        return ""
