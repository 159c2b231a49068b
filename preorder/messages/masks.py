"""The words that the models see in place of what is copied."""

VALUE, LINK, OPENING_TAG, CLOSING_TAG = ALL_MASKS = ("⟦value⟧", "⟦link⟧", "⟦tag⟧", "⟦/tag⟧")
MASKS = frozenset(ALL_MASKS)


def is_mask(word: str) -> bool:
    return word in MASKS
