"""The one path from a line to the models' words and back, for training, tuning and serving."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from preorder.core import storage
from preorder.core.escaping import unescape
from preorder.core.text import Vocabulary
from preorder.corpus.casing import Truecaser, capitalize, sentence_starts
from preorder.corpus.placeholders import MASKS, masked
from preorder.corpus.restoring import restore_placeholders
from preorder.corpus.sentence import OutputWord, Sentence
from preorder.corpus.settings import TextSettings
from preorder.corpus.spacing import Spacing, without_joiner
from preorder.corpus.tokenizers.base import Tokenizer, split_at_spaces

__all__ = ["OutputWord", "Sentence", "TextProcessor"]

_KIND = "text processor"


@dataclass(frozen=True)
class TextProcessor:
    """Safe to share between threads. Writing needs no tokenizer."""

    source_language: str
    target_language: str
    settings: TextSettings = field(default_factory=TextSettings)
    truecaser: Truecaser = field(default_factory=Truecaser)  # for the source
    spacing: Spacing = field(default_factory=lambda: Spacing.learn([]))
    capitalizes: bool = False  # whether target sentences start with a capital
    is_verbatim: bool = False

    @staticmethod
    def verbatim(source_language: str = "und", target_language: str = "und") -> "TextProcessor":
        """For imported models: split at white space, undo Moses's escapes, and join with spaces."""
        settings = TextSettings(pretokenized=True)
        return TextProcessor(source_language, target_language, settings, is_verbatim=True)

    def read(self, line: str, pretokenized: bool = False) -> Sentence:
        if self.is_verbatim:
            tokens = line.split()
            return Sentence(tokens, list(map(unescape, tokens)), [False] * len(tokens), {})
        split = split_at_spaces if pretokenized or self.settings.pretokenized else self._tokenizer
        tokens, glued, spaced_tags = split(line)
        words = self.source_words(tokens)
        placeholders = {
            place: spaced_tags.get(place, tokens[place])
            for place, word in enumerate(words)
            if word in MASKS
        }
        return Sentence(tokens, words, glued, placeholders)

    def source_words(self, tokens: Sequence[str]) -> list[str]:
        words = list(map(masked, tokens))
        if self.settings.source_case == "lowercase":
            return [word.lower() for word in words]
        return self.truecaser(words)

    def write(
        self, sentence: Sentence, output: Sequence[OutputWord], pretokenized: bool = False
    ) -> str:
        """Restore placeholders, capitals and spacing."""
        if not self.is_verbatim and (
            sentence.placeholders or not MASKS.isdisjoint([word for word, _ in output])
        ):
            output = restore_placeholders(sentence, output)
        words, shown = self._spell(sentence, output)
        if self.capitalizes:
            _capitalize_sentences(sentence, output, words, shown)
        if pretokenized or self.settings.pretokenized:
            return " ".join(shown)
        glued = self.spacing.glued(words)
        _keep_spacing_of_copies(sentence, output, shown, glued)
        return "".join([w if touch else " " + w for w, touch in zip(shown, glued, strict=False)])

    def save(self, path: Path) -> None:
        details = {
            "source_language": self.source_language,
            "target_language": self.target_language,
            "settings": self.settings.model_dump(),
            "capitalizes": self.capitalizes,
            "is_verbatim": self.is_verbatim,
        }
        arrays = {"forms": Vocabulary(self.truecaser.forms).to_array()}
        storage.save(path, _KIND, arrays | {"spacing": self.spacing.to_array()}, details)

    @staticmethod
    def load(path: Path) -> "TextProcessor":
        arrays, details = storage.load(path, _KIND)
        return TextProcessor(
            details["source_language"],
            details["target_language"],
            TextSettings(**details["settings"]),
            Truecaser(Vocabulary.from_array(arrays["forms"]).words),
            Spacing.from_array(arrays["spacing"]),
            details["capitalizes"],
            details["is_verbatim"],
        )

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self.source_language, self.settings.split_hyphens)

    def _spell(
        self, sentence: Sentence, output: Sequence[OutputWord]
    ) -> tuple[list[str], list[str]]:
        """Each word as the target text would have it, and as the reader is to see it."""
        words = [word or "" for word, _ in output]
        shown = words.copy() if self.settings.pretokenized else list(map(without_joiner, words))
        if "" in words:
            for place, (word, source) in enumerate(output):
                if word is None and source is not None:
                    words[place] = sentence.words[source]
                    shown[place] = sentence.placeholders.get(source, sentence.tokens[source])
                    if source in sentence.terms:
                        words[place] = shown[place].replace(" ", "")
        return words, shown


def _capitalize_sentences(
    sentence: Sentence, output: Sequence[OutputWord], words: list[str], shown: list[str]
) -> None:
    """Copies stay as typed, and a line that starts in lower case is translated so."""
    starts_small = bool(sentence.tokens) and sentence.tokens[0][0].islower()
    for number, start in enumerate(sentence_starts(words)):
        if output[start].word is not None and (number or not starts_small):
            shown[start] = capitalize(shown[start])


def _keep_spacing_of_copies(
    sentence: Sentence, output: Sequence[OutputWord], shown: list[str], glued: list[bool]
) -> None:
    """Neighbours in the source that come through unchanged keep the spacing that they had."""
    tokens = sentence.tokens
    next_in_run = None
    for place, (word, source) in enumerate(output):
        if source is not None and (word is None or shown[place] == tokens[source]):
            if source == next_in_run and sentence.terms.isdisjoint((source - 1, source)):
                glued[place] = sentence.glued[source]
            next_in_run = source + 1
        else:
            next_in_run = None
