"""Terms whose translation is fixed."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import regex

from preorder.core.errors import PreorderError
from preorder.core.text import Vocabulary
from preorder.corpus.formats.glossaries import read_terms
from preorder.corpus.languages import Languages
from preorder.corpus.processor import TextProcessor
from preorder.corpus.sentence import Sentence, Term
from preorder.corpus.spacing import JOINER
from preorder.messages.characters import normalized
from preorder.messages.patterns import Kind
from preorder.model.arguments import checked_text
from preorder.model.finishing import Output

_LONGEST_WORD = 40  # characters
_MOST_WORDS = 100  # the decoder keeps a link's offsets in bytes
_SHORTEST_STEM = 4  # letters, as in `Adress-` and `stron-`, which have lost a last vowel
_VOWELS = "aeioаеоя"
_INSIDE_WORD = regex.compile(r"(?<=\p{Cased})\p{Cased}")


class Occurrence(NamedTuple):
    positions: range
    translation: str


class Glossary:
    """Terms match whole tokens, the longest first. Inflected forms are other terms.

    A term matches in any case, but one in capitals, such as IT, only in capitals.
    """

    def __init__(self, terms: Iterable[tuple[str, str]], processor: TextProcessor) -> None:
        self._translations: dict[tuple[str, ...], str] = {}
        for term, translation in terms:
            tokens = processor.read(checked_text("a glossary's term", term)).tokens
            key = tuple(_plain(each) if term.isupper() else _folded(each) for each in tokens)
            translation = checked_text(f"the translation of {term!r}", translation)
            translation = " ".join(normalized(translation).split())
            if bool(key) != bool(translation):
                raise PreorderError(f"the entry {term or translation!r} lacks its other half")
            if key and self._translations.setdefault(key, translation) != translation:
                raise PreorderError(
                    f"the term {term!r} is both {self._translations[key]!r} and {translation!r}: "
                    "keep one"
                )
        self._lengths = sorted(set(map(len, self._translations)), reverse=True)

    @staticmethod
    def read(path: Path, processor: TextProcessor, encoding: str = "utf-8") -> Glossary:
        languages = Languages(processor.source_language, processor.target_language)
        terms = read_terms(path, languages, encoding)
        try:
            return Glossary(terms, processor)
        except PreorderError as error:
            raise PreorderError(f"{path}: {error}") from error

    def enforce(
        self,
        found: list[list[Output]],
        translate: Callable[[list[Sentence]], list[list[Output]]],
        known: Vocabulary,
    ) -> list[list[Output]]:
        """Translate again each text whose best output lacks a term, with that term forced.

        That may lose another, and then all are forced. `known` has the models' target words.
        """
        sentences = [best.sentence for best, *_ in found]
        terms = [list(self._occurrences(sentence)) for sentence in sentences]
        for forces_all in (False, True):
            forced = {
                line: _forced(sentences[line], own if forces_all else lacking, known)
                for line, own in enumerate(terms)
                if own and (lacking := _missing(own, found[line][0]))
            }
            again = (
                dict(zip(forced, translate(list(forced.values())), strict=True)) if forced else {}
            )
            found = [again.get(line, outputs) for line, outputs in enumerate(found)]
        return [
            [best, *(each for each in others if not _missing(own, each))]
            for own, (best, *others) in zip(terms, found, strict=True)
        ]

    def allows(self, output: Output) -> bool:
        """Whether it uses every term that its source has."""
        return not _missing(list(self._occurrences(output.sentence)), output)

    def _occurrences(self, sentence: Sentence) -> Iterator[Occurrence]:
        # In a text that is all capitals, only the truecaser can tell IT from it.
        cased = sentence.words if sentence.shouts else sentence.tokens
        views = tuple(map(_plain, cased)), tuple(map(_folded, sentence.tokens))
        start = 0
        while start < len(cased):
            found = next(self._matches(sentence, views, start), None)
            yield from [found] if found else ()
            start = found.positions.stop if found else start + 1

    def _matches(
        self, sentence: Sentence, views: tuple[tuple[str, ...], ...], start: int
    ) -> Iterator[Occurrence]:
        for stop in (min(start + length, len(sentence.tokens)) for length in self._lengths):
            for view in views:
                translation = self._translations.get(view[start:stop])
                if translation and _may_be_term(sentence, range(start, stop)):
                    yield Occurrence(range(start, stop), translation)


def _missing(occurrences: list[Occurrence], output: Output) -> list[Occurrence]:
    """Those whose own phrases lack their translation, which may be inflected or in a compound."""
    sentence, segments = output.sentence, output.draft.segments
    segment_of = {at: number for number, each in enumerate(segments) for at in each.source}

    def is_used(positions: range, translation: str) -> bool:
        own = sorted({segment_of[at] for at in positions if at in segment_of})
        words = (word for number in own for word in segments[number].words)
        shown = map(sentence.spelling, words)
        text, wanted = "".join("".join(shown).split()), "".join(translation.split())
        if wanted[1:] == wanted[1:].lower():  # unlike in GitHub, its capitals are not its own
            text, wanted = text.casefold(), wanted.casefold()
        has_ending = len(wanted) > _SHORTEST_STEM and wanted[-1] in _VOWELS
        return wanted in text or (has_ending and wanted[:-1] in text[:-1])

    return [each for each in occurrences if not is_used(*each)]


def _forced(sentence: Sentence, occurrences: Iterable[Occurrence], known: Vocabulary) -> Sentence:
    terms = {
        positions[-1]: Term(positions.start, translation, _as_words(translation, known))
        for positions, translation in occurrences
    }
    hidden = {at for last, term in terms.items() for at in range(term.first, last + 1)}
    atoms = {at: atom for at, atom in sentence.atoms.items() if at not in hidden}
    return sentence._replace(terms=terms, atoms=atoms)


def _may_be_term(sentence: Sentence, positions: range) -> bool:
    """A name such as `macOS` or `Node.js` may be a term, and no other atom."""
    breaks = sentence.layout.breaks if sentence.layout else {}
    atoms = (sentence.atoms[at] for at in positions if at in sentence.atoms)
    return all(atom.kind == Kind.IDENTIFIER for atom in atoms) and not any(
        at in breaks for at in positions[1:]
    )


def _plain(token: str) -> str:
    return token.replace("’", "'")


def _folded(token: str) -> str:
    return _plain(token).casefold()


def _as_words(translation: str, known: Vocabulary) -> list[str]:
    """Cut by the longest known words, which needs no tokenizer. Nothing, if a part is unknown."""
    words = []
    for run in translation.split():
        start = 0
        while start < len(run):
            prefixes = [JOINER] * (start > 0) + [""]
            stops = range(min(len(run), start + _LONGEST_WORD), start, -1)
            pieces = ((prefix + run[start:stop], stop) for stop in stops for prefix in prefixes)
            word, start = next((each for each in pieces if each[0] in known.ids), ("", 0))
            if not word or _INSIDE_WORD.match(run, start):
                return []
            words.append(word)
    return words if len(words) <= _MOST_WORDS else []
