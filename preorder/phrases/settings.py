"""Settings of the phrase table."""

from typing import Literal

from pydantic import Field

from preorder.core.settings import Settings

Reordering = Literal["hier-mslr", "wbe-msd", "none"]
Units = Literal["phrases", "tuples"]
Smoothing = Literal["none", "good-turing", "kneser-ney"]


class PhraseSettings(Settings):
    """How phrase pairs are extracted, scored and pruned."""

    max_length: int = Field(7, ge=1, le=8)
    """Most words on either side of a phrase pair."""

    reordering: Reordering = "hier-mslr"
    """The lexicalized reordering model: Galley and Manning's hierarchical one with four
    orientations, Moses's word-based one with three, or none."""

    smoothing: Smoothing = "kneser-ney"
    """How the two phrase probabilities discount rare pairs (Foster et al. 2006). Without it, a
    small corpus translates worse."""

    max_options: int | None = Field(30, ge=1)
    """Most translations kept for a source phrase; null keeps them all."""

    max_singleton_length: int | None = Field(None, ge=1)
    """Drop pairs that were seen once and have more source words than this; null keeps them all. It
    makes a smaller table that translates worse."""

    precomputed_from: int = Field(64, ge=2, le=1000)
    """Store the translations of the source phrases that occur this often or more. The others' are
    extracted while translating, with the same result. Lower is larger and slightly faster."""

    keep_words: bool = True
    """Drop the pairs that [lose a content word or a negation](messages.md#words).
    Those that change a number are always dropped."""

    lexicon_options: int = Field(3, ge=0)
    """Most translations taken from the word lexicon for a source word that gets no one-word
    phrase. With 0, such a word is copied unless a longer phrase covers it."""
