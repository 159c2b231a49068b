"""Terms whose translation is fixed."""

from collections.abc import Iterable
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.corpus.formats.glossaries import read_terms
from preorder.corpus.languages import Languages
from preorder.corpus.placeholders import VALUE
from preorder.corpus.processor import TextProcessor
from preorder.corpus.sentence import Sentence
from preorder.model.arguments import checked_text


class Glossary:
    """Terms match whole tokens in any case, the longest first. Inflected forms are other terms."""

    def __init__(self, terms: Iterable[tuple[str, str]], processor: TextProcessor) -> None:
        self._translations: dict[tuple[str, ...], str] = {}
        for term, translation in terms:
            tokens = processor.read(checked_text("a glossary's term", term)).tokens
            key = tuple(token.casefold() for token in tokens)
            translation = " ".join(
                checked_text(f"the translation of {term!r}", translation).split()
            )
            if bool(key) != bool(translation):
                raise PreorderError(f"the entry {term or translation!r} lacks its other half")
            if key and self._translations.setdefault(key, translation) != translation:
                raise PreorderError(
                    f"the term {term!r} is both {self._translations[key]!r} and {translation!r}: "
                    "keep one"
                )
        self._lengths = sorted(set(map(len, self._translations)), reverse=True)

    @staticmethod
    def read(path: Path, processor: TextProcessor, encoding: str = "utf-8") -> "Glossary":
        languages = Languages(processor.source_language, processor.target_language)
        terms = read_terms(path, languages, encoding)
        try:
            return Glossary(terms, processor)
        except PreorderError as error:
            raise PreorderError(f"{path}: {error}") from error

    def apply(self, sentence: Sentence) -> Sentence:
        """Make each term one placeholder, which is written out as its translation."""
        folded = tuple(token.casefold() for token in sentence.tokens)
        marked, terms, start = Sentence([], [], [], {}), set(), 0
        while start < len(folded):
            stop, place = self._term_stop(sentence, folded, start), len(marked.tokens)
            marked.glued.append(sentence.glued[start])
            if stop is None:
                marked.tokens.append(sentence.tokens[start])
                marked.words.append(sentence.words[start])
                if start in sentence.placeholders:
                    marked.placeholders[place] = sentence.placeholders[start]
            else:
                marked.tokens.append("_".join(sentence.tokens[start:stop]))
                marked.words.append(VALUE)
                marked.placeholders[place] = self._translations[folded[start:stop]]
                terms.add(place)
            start = stop or start + 1
        return marked._replace(terms=frozenset(terms))

    def _term_stop(self, sentence: Sentence, folded: tuple[str, ...], start: int) -> int | None:
        for stop in (min(start + length, len(folded)) for length in self._lengths):
            if folded[start:stop] in self._translations and not any(
                place in sentence.placeholders for place in range(start, stop)
            ):
                return stop
        return None
