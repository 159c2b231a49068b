"""The one path from a text to the models' words and back, for training, tuning and serving."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from preorder.core import storage
from preorder.core.escaping import unescape
from preorder.core.text import Vocabulary
from preorder.corpus.casing import Truecaser
from preorder.corpus.quotes import Quotes
from preorder.corpus.sentence import Sentence
from preorder.corpus.settings import TextSettings
from preorder.corpus.spacing import Spacing
from preorder.corpus.tokenizers.base import Tokenizer, split_at_spaces
from preorder.corpus.writing import Writer
from preorder.messages.atoms import pair_ends
from preorder.messages.counts import count_field
from preorder.messages.layout import Layout
from preorder.messages.message import Message
from preorder.messages.patterns import PRINTF_SYNTAXES, Kind

KIND = storage.Kind("text processor", version=2)
_SYNTAX_SYMBOLS = "%{}<>*`[]$"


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
    quotes: Quotes = field(default_factory=Quotes)  # of the source
    tokenizer_language: str | None = None  # if not the source's

    @staticmethod
    def verbatim(source_language: str = "und", target_language: str = "und") -> TextProcessor:
        """For imported models: split at white space, undo Moses's escapes, and join with spaces."""
        settings = TextSettings(pretokenized=True)
        return TextProcessor(source_language, target_language, settings, is_verbatim=True)

    def read(self, text: str | Message, pretokenized: bool = False) -> Sentence:
        """A `str` is one line. A message keeps its layout."""
        message = text if isinstance(text, Message) else Message(text)
        typed, message = message.text, message.unescaped()
        if self.is_verbatim or pretokenized or self.settings.pretokenized:
            found = split_at_spaces(message.text, self.is_verbatim, isinstance(text, Message))
        else:
            found = self._tokenizer(message.text, message.syntax, self.truecaser.knows)
        layout = Layout.of(found.tokens, found.spaces) if isinstance(text, Message) else None
        if self.is_verbatim:
            words = list(map(unescape, found.tokens))
            read = Sentence(typed, found.tokens, words, found.glued, {}, {}, found.spaces, layout)
            return read._replace(is_whole=layout is None)
        masked, atoms = found.masked(), found.atoms
        words = self.source_words(masked)
        if message.count is not None and (counted := count_field(atoms.values())):
            for place in (place for place, atom in atoms.items() if atom.text == counted):
                words[place] = str(message.count)
        stray = "%" * (message.syntax in PRINTF_SYNTAXES)
        if atoms:
            atoms = {place: atom for place, atom in atoms.items() if atom.kind != Kind.WORD}
            inside, outside = "".join(atom.text for atom in atoms.values()), "".join(masked)
            stray += "".join(
                each for each in _SYNTAX_SYMBOLS if each in inside and each not in outside
            )
        return Sentence(
            typed,
            found.tokens,
            words,
            found.glued,
            atoms,
            pair_ends(atoms),
            found.spaces,
            layout,
            accelerator=found.accelerator,
            shouts=self.truecaser.shouts(masked),
            syntax=message.syntax,
            stray=stray,
        )

    def source_words(self, masked: list[str]) -> list[str]:
        words = self.quotes.restyled(masked)
        if self.settings.source_case == "lowercase":
            return [word.lower() for word in words]
        return self.truecaser(words)

    @cached_property
    def writer(self) -> Writer:
        pretokenized = self.settings.pretokenized
        return Writer(self.target_language, self.spacing, self.capitalizes, pretokenized)

    def save(self, path: Path) -> None:
        details = {
            "source_language": self.source_language,
            "target_language": self.target_language,
            "settings": self.settings.model_dump(),
            "capitalizes": self.capitalizes,
            "is_verbatim": self.is_verbatim,
            "quotes": self.quotes._asdict(),
            "no_breaks": self.spacing.no_breaks,
        }
        arrays = {"forms": Vocabulary(self.truecaser.forms).to_array()}
        storage.save(path, KIND, arrays | {"spacing": self.spacing.to_array()}, details)

    @staticmethod
    def load(path: Path) -> TextProcessor:
        arrays, details = storage.load(path, KIND)
        forms = Vocabulary.of_model(arrays["forms"]).words
        if storage.version_of(path) == 1:
            details |= {"quotes": Quotes.of_forms(forms)._asdict(), "no_breaks": {}}
            # Such a model knew no language by three letters, so `jpn` was cut by the default rules.
            if re.match("(?!cmn|yue)[a-z]{3}", details["source_language"], re.IGNORECASE):
                details["tokenizer_language"] = "und"
        return TextProcessor(
            details["source_language"],
            details["target_language"],
            TextSettings(**details["settings"]),
            Truecaser(forms, details["source_language"]),
            Spacing.from_array(arrays["spacing"], details["no_breaks"]),
            details["capitalizes"],
            details["is_verbatim"],
            Quotes(**details["quotes"]),
            details.get("tokenizer_language"),
        )

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        language = self.tokenizer_language or self.source_language
        return Tokenizer(language, self.settings.split_hyphens)
