"""An HMM aligner (Vogel et al. 1996) with both directions trained to agree (Liang et al. 2006).

Agreement keeps rare words from collecting their neighbours' links. Jumps depend on the word emitted
before them, if it is a frequent one, and nothing favours the diagonal.
"""

from functools import partial

import numpy as np
from tqdm import trange

from preorder.align.agreement import Side, expect
from preorder.align.directions import Directions
from preorder.align.lexicon import TranslationTable, model_1_pairs
from preorder.align.settings import AlignerSettings
from preorder.align.trellis import FAR, OUTCOMES, START_CONTEXT
from preorder.core.parallel import chunks, map_in_order
from preorder.core.text import Text

NULL_PROBABILITY = 0.3
RARE_COUNT, STEM_CHARACTERS = 20, 5  # a word seen less often is cut to this many characters

_FREQUENT_WORDS = 100  # each has a jump context of its own
_OTHER_CONTEXT = START_CONTEXT + 1
_CONTEXTS = _OTHER_CONTEXT + 1 + _FREQUENT_WORDS
_JUMP_PRIOR = 50  # jumps that each context borrows from the overall distribution
_INITIAL_JUMPS = np.where(np.arange(OUTCOMES) == FAR, 1, 0.01)  # nearly Model 1
_LEAST_UNLINKED = 0.01  # so that the null word can emit any word
_PAIRS_PER_CHUNK = 2000


def align(source: Text, target: Text, settings: AlignerSettings, threads: int) -> Directions:
    source, target = _stem_rare_words(source), _stem_rare_words(target)
    pairs = model_1_pairs(source, target, threads)
    jump_counts = np.zeros((2, _CONTEXTS, OUTCOMES))
    for iteration in trange(settings.iterations, desc="aligning", mininterval=5):
        lexicon = TranslationTable.from_pairs(pairs, len(source.vocabulary))
        is_last = iteration == settings.iterations - 1
        sources = _maximize(source, pairs.sources, pairs.counts, jump_counts[0], is_last)
        targets = _maximize(target, pairs.targets, pairs.counts, jump_counts[1], is_last)
        counts, jump_counts = np.zeros(len(lexicon.entries), np.float32), np.zeros_like(jump_counts)
        work = partial(expect, lexicon, sources, targets)
        for expected in map_in_order(work, chunks(len(source), _PAIRS_PER_CHUNK), threads):
            np.add.at(counts, expected.slots, expected.counts)
            jump_counts += expected.jump_counts
        pairs = lexicon.recounted(counts)
    return Directions(*(side.sentences.with_values(side.best) for side in (targets, sources)))


def _stem_rare_words(text: Text) -> Text:
    counted = zip(text.vocabulary.words, text.word_counts().tolist(), strict=True)
    return text.respell(word[:STEM_CHARACTERS] if n < RARE_COUNT else word for word, n in counted)


def _maximize(
    text: Text, words: np.ndarray, counts: np.ndarray, jump_counts: np.ndarray, chooses: bool
) -> Side:
    """One side's parameters. Whatever share of a word is not linked belongs to the null word."""
    occurrences = text.word_counts()
    frequent = np.argsort(-occurrences, kind="stable")[:_FREQUENT_WORDS]
    contexts = np.full(len(occurrences), _OTHER_CONTEXT, np.uint8)
    contexts[frequent] = _OTHER_CONTEXT + 1 + np.arange(len(frequent))
    linked = np.bincount(words, counts, len(occurrences))
    unlinked = (occurrences - linked).clip(min=_LEAST_UNLINKED) * (occurrences > 0)
    overall = _normalized(jump_counts.sum(axis=0) + _INITIAL_JUMPS)
    return Side(
        sentences=text.sentences,
        best=np.empty(len(text.sentences.values) if chooses else 0, np.int16),
        contexts=contexts,
        scales=((1 - NULL_PROBABILITY) / (linked + 1)).astype(np.float32),  # add-one smoothing
        null_emissions=NULL_PROBABILITY * _normalized(unlinked),
        jumps=_normalized(jump_counts + _JUMP_PRIOR * overall),
    )


def _normalized(counts: np.ndarray) -> np.ndarray:
    return (counts / counts.sum(axis=-1, keepdims=True)).astype(np.float32)
