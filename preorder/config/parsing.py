"""Where the parser and the trees of one side of a corpus are built."""

from dataclasses import dataclass
from pathlib import Path

from preorder.config.steps import key
from preorder.syntax.settings import ParserSettings

_BYTES_PER_SHARD = 4_000_000
_MAX_SHARDS = 200


@dataclass(frozen=True)
class Parsing:
    language: str
    settings: ParserSettings
    text_key: str
    files: list[str]  # of that text, as far as they exist before the run
    max_length: int
    conllu: str | None = None  # the user's own trees

    @property
    def parser_key(self) -> str:
        return f"{self.language}-{key(self.settings)}"

    @property
    def parser(self) -> str:
        origin = "trained" if self.settings.treebank else "fetched"
        return f"work/parsers/{origin}/{self.parser_key}"

    @property
    def parse_key(self) -> str:
        return key(self.conllu or [self.parser_key, self.max_length])

    @property
    def trees(self) -> str:
        origin = "given" if self.conllu else "parsed"
        return f"work/texts/{self.text_key}/{origin}-{self.parse_key}"

    @property
    def shard_count(self) -> int:
        size = sum(Path(file).stat().st_size for file in self.files)
        return min(1 + size // _BYTES_PER_SHARD, _MAX_SHARDS)
