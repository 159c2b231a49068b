"""Where text comes from, and how it is tokenized and cleaned."""

from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, model_validator

from preorder.core.settings import Settings

MIN_PAIRS, MIN_DEV_SENTENCES = 10, 5

# Digits are a number, since a step's command line makes them text.
_Column = Annotated[int | str, Field(union_mode="left_to_right")]


class Corpus(Settings):
    """Parallel text: one of `path`, `url`, `wheels` and `holdout`. A plain string is a `path`."""

    path: str | None = Field(None, min_length=1)
    """A stem (`data/train` means `data/train.en` and `data/train.ja`); a file with both languages,
    such as a table, a TMX file or a catalog; or a folder of gettext catalogs. Files may be
    compressed. With `url`, the same inside the downloaded archive, needed only if it holds several
    corpora."""

    url: str | None = Field(None, pattern=r"^(https?|ftp)://")
    """A file to download, or a zip or tar archive."""

    sha256: str | None = Field(None, pattern=r"^[0-9a-fA-F]{64}$")
    """The checksum of what `url` gives."""

    wheels: list[str] = Field(default=[])
    """Pinned requirements, such as `nova==31.0.0`, whose gettext catalogs are the corpus."""

    holdout: int | None = Field(None, ge=1)
    """For a dev or test set: take this many pairs out of the training corpora."""

    encoding: str = "utf-8"
    """The encoding of plain, TSV and CSV files. Other formats declare their own."""

    columns: list[_Column] = Field(default=[])
    """For a table whose header does not name the languages: the source's column and the target's,
    each by its name or its number from 1."""

    references: list[str] = Field(default=[])
    """For a dev or test set: files of further reference translations, one line for each pair."""

    @property
    def file_name(self) -> str:
        """The last part of `url`, if there is one."""
        return urlsplit(self.url or "").path.rpartition("/")[2]

    @model_validator(mode="before")
    @classmethod
    def _string_is_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if sum(map(bool, (self.url or self.path, self.wheels, self.holdout))) != 1:
            raise ValueError("give exactly one of path, url, wheels and holdout")
        if bool(self.url) != bool(self.sha256):
            raise ValueError("url and sha256 go together (`sha256sum FILE` prints the checksum)")
        are_two = len(self.columns) == len(set(self.columns)) == 2
        if self.columns and not (
            are_two and all(isinstance(x, str) or x > 0 for x in self.columns)
        ):
            raise ValueError("give two columns, the source's and the target's, such as [2, 4]")
        if self.holdout and self.references:
            raise ValueError("a held-out set cannot have further references")
        return self


class TextSettings(Settings):
    """How lines become words, in training and translation alike."""

    pretokenized: bool = False
    """The text is already tokenized: split it at white space, and leave the output as tokens."""

    split_hyphens: bool = True
    """Treat the parts of a hyphenated word as words. The output joins them again."""

    source_case: Literal["truecase", "lowercase"] = "truecase"
    """Give a sentence's first source word its usual case, or lowercase all source words. The
    target is always truecased."""


class CleaningSettings(Settings):
    """Which training pairs are dropped, and which corpora refused."""

    max_length: int = Field(80, ge=1, le=250)
    """Drop a pair with more tokens than this on either side."""

    max_ratio: float = Field(9.0, ge=1)
    """Drop a pair with one side more than this many times as long as the other."""

    drop_duplicates: bool = True
    """Keep only the first of identical pairs within each corpus."""

    check: bool = True
    """Refuse a corpus whose sides look swapped, identical, out of step or in another language.
    Set it to false to go on regardless."""
