"""The tags that patterns and tag models read, and the order that links give a source."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from preorder.classes.model import WordClasses
from preorder.core.errors import PreorderError
from preorder.core.links import SOURCE, TARGET
from preorder.core.ragged import Ragged
from preorder.core.text import Text, Vocabulary
from preorder.reorder.interface import Source
from preorder.reorder.settings import Tags

UNLINKED = np.iinfo(np.int16).max
_NO_FINE_TAG = "_"


def source_tags(source: Source, kind: Tags, classes: WordClasses | None) -> Text:
    if kind == "classes" and classes is not None:
        return classes.tag(source.words)
    if kind == "classes" or source.trees is None:
        raise PreorderError(f"tags of the kind `{kind}` need word classes or a parser's trees")
    if kind == "universal":
        return source.trees.tags
    fine = source.trees.fine_tags
    return fine.respell(tag[:2].upper() for tag in fine.vocabulary.words)


def commonest_tags(blocks: Iterable[Source]) -> WordClasses:
    """Each word's commonest tag: the treebank's own, or the universal one if it never has one.

    The blocks are parts of one parsed text, so their trees have the same vocabularies.
    """
    tally: Counter[tuple[str, int]] = Counter()
    for block in blocks:
        text, fine, universal = block.words.lowercase(), block.parsed.fine_tags, block.parsed.tags
        has_fine = fine.sentences.values != fine.vocabulary.ids.get(_NO_FINE_TAG)
        count = len(fine.vocabulary) + len(universal.vocabulary)
        tags = np.where(has_fine, fine.sentences.values, count - 1 - universal.sentences.values)
        keys, counts = np.unique(text.sentences.values * np.int64(count) + tags, return_counts=True)
        pairs = zip(text.vocabulary.decode(keys // count), (keys % count).tolist(), strict=True)
        tally.update(dict(zip(pairs, counts.tolist(), strict=True)))
    spellings = Text.from_tokens([[word for word, _ in tally]])
    words, counts = spellings.sentences.values, np.array(list(tally.values()))
    tags = np.array([tag for _, tag in tally])
    ranked = np.lexsort((tags, counts, tags < len(fine.vocabulary), words))
    best = ranked[np.flatnonzero(np.diff(words[ranked], append=-1))]
    frequencies = np.bincount(words, counts)
    by_frequency = np.argsort(-frequencies, kind="stable")
    vocabulary = Vocabulary(spellings.vocabulary.decode(by_frequency))
    return WordClasses.with_unknown(
        vocabulary, tags[best[by_frequency]], frequencies[by_frequency], count
    )


def linked_spans(sentences: Ragged, links: Ragged) -> tuple[np.ndarray, np.ndarray]:
    """Each source word's first and last target: UNLINKED and -1 if it has none."""
    words = np.repeat(sentences.offsets[:-1], links.lengths) + links.values[:, SOURCE]
    firsts, lasts = (np.full(len(sentences.values), none, np.int16) for none in (UNLINKED, -1))
    np.minimum.at(firsts, words, links.values[:, TARGET])
    np.maximum.at(lasts, words, links.values[:, TARGET])
    return firsts, lasts


def unfolded_orders(sentences: Ragged, links: Ragged) -> Ragged:
    """Source words in the order of their first targets.

    An unlinked word goes with whichever of its linked neighbours comes first in the target.
    """
    starts = sentences.row_starts()
    # These keys rise from one sentence to the next, so all sentences are sorted at once.
    firsts = linked_spans(sentences, links)[0]
    keys = np.append((starts << 16) + firsts + 1, [np.iinfo(np.int64).max, 0])
    places, linked = np.arange(len(starts)), firsts != UNLINKED
    before = np.maximum.accumulate(np.where(linked, places, -1))
    after = np.minimum.accumulate(np.where(linked, places, len(places))[::-1])[::-1]
    keys = np.minimum(np.maximum(keys[before], starts << 16), keys[after])
    return sentences.with_values((np.argsort(keys, kind="stable") - starts).astype(np.int32))
