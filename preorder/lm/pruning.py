"""Which rare n-grams a model drops."""

from collections.abc import Callable

from preorder.lm.settings import LanguageModelSettings

LARGE_TEXT = 2_000_000  # words; smaller ones lost 0.3 to 0.6 BLEU by pruning

Pruning = Callable[[int], tuple[int, ...]]
"""The default of `prune` for a text of so many words."""


def for_words(size: int) -> tuple[int, ...]:
    return (0, 0, 1, 2) if size >= LARGE_TEXT else ()


def for_tags(size: int) -> tuple[int, ...]:
    """There are so few tags that long n-grams of them recur by chance."""
    return (0, 0, 1, 2, 3) if size >= LARGE_TEXT else ()


def thresholds(settings: LanguageModelSettings, default: tuple[int, ...]) -> list[int]:
    """One for each order, none lower than the one before."""
    prune = default if settings.prune is None else settings.prune
    return [max(prune[:length], default=0) for length in range(1, settings.order + 1)]
