"""A localization file's messages as training pairs."""

import re
from collections.abc import Iterable, Iterator

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def lines_of(messages: Iterable[tuple[str, str]], step: int = 1) -> Iterator[tuple[str, str]]:
    """Each on one line, by paragraph where the two sides agree. A step of -1 swaps the sides."""
    for message in messages:
        originals, translations = (_PARAGRAPH_BREAK.split(text.strip()) for text in message)
        aligned = len(originals) == len(translations)
        for pair in zip(originals, translations, strict=True) if aligned else [message]:
            source, target = (" ".join(text.split()) for text in pair[::step])
            if source and target:
                yield source, target
