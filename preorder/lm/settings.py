"""Settings of an n-gram model."""

from typing import Annotated

from pydantic import Field, NonNegativeInt

from preorder.core.settings import Settings

MAX_ORDER = 9

Thresholds = Annotated[tuple[NonNegativeInt, ...], Field(max_length=MAX_ORDER)]


class LanguageModelSettings(Settings):
    order: int = Field(5, ge=1, le=MAX_ORDER)
    """The length of the longest n-grams."""

    prune: Thresholds | None = None
    """For each order from 1, drop the n-grams seen this many times or fewer. A threshold also
    holds for all longer n-grams: [0, 0, 1] drops those of three words or more that occur once.
    By default [only a large text is pruned](scale.md#pruning), and with [] none is."""

    arpa: str | None = None
    """An ARPA file to use as it is, in place of estimating a model. Its words must be tokenized
    and cased like the prepared training text."""
