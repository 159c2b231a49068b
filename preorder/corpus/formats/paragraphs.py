"""A localization file's messages as training pairs."""

import re
from collections.abc import Iterable, Iterator

from preorder.corpus.formats.approved import Approved
from preorder.messages.counts import with_count

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def lines_of(corpus: Iterable[Approved]) -> Iterator[tuple[str, str]]:
    """Each on one line, by paragraph where the two sides agree. A plural shows its count."""
    for each in (each for each in corpus if each.trains):
        message = each[:2] if each.count is None else with_count(*each[:2], each.count)
        originals, translations = (_PARAGRAPH_BREAK.split(text.strip()) for text in message)
        aligned = len(originals) == len(translations)
        for pair in zip(originals, translations, strict=True) if aligned else [message]:
            source, target = (" ".join(text.split()) for text in pair)
            if source and target:
                yield source, target
