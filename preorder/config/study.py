"""A pair with its systems resolved."""

from dataclasses import dataclass

from preorder.config.schema import OutsideSystem, Pair
from preorder.config.systems import System
from preorder.corpus.languages import Languages
from preorder.corpus.settings import Corpus, TextSettings


@dataclass(frozen=True)
class Study:
    name: str
    pair: Pair
    systems: dict[str, System]
    outside: dict[str, OutsideSystem]

    @property
    def languages(self) -> Languages:
        return Languages(self.pair.source, self.pair.target)

    @property
    def text(self) -> TextSettings:
        """Tokenized text has no hyphens left to split."""
        settings = self.pair.within(TextSettings)
        return settings.without("split_hyphens") if settings.pretokenized else settings

    @property
    def sets(self) -> dict[str, Corpus]:
        """Held-out sets take their pairs in this order."""
        gold = {"gold": Corpus(path=self.pair.gold)} if self.pair.gold else {}
        return {"dev": self.pair.dev, **dict(sorted(self.pair.test.items())), **gold}
