"""What the decoder's kernels pass to one another.

A value is a feature's own. A score is weighted. In a sentence, node `i` lies before the `i`-th word
in decoding order, so nodes are positions. No type depends on a model's features, so one compiled
decoder serves every model.
"""

from typing import Any, NamedTuple

import numpy as np

from preorder.core.ragged import Ragged

Record = Any  # one element of a record array, whose fields Numba reads as attributes
NONE = -1

ORIENTATIONS = 4
ORIENTATION_SCORES = 2 * ORIENTATIONS  # backward, then forward


def record(**fields: str) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


# An n-gram model. Its automaton's cells are at `address`, in memory that Python keeps alive.
NGRAM_MODEL = record(address="i8", cells="i8", start="i8", weight="f8", column="i8")


class Parameters(NamedTuple):
    """A log-linear model with its weights and search settings. Columns index `weights`."""

    weights: np.ndarray
    ngrams: np.ndarray  # NGRAM_MODEL: those that read options, then those that read arcs
    option_ngrams: int  # how many read options; the first is the language model
    option_columns: np.ndarray  # of each value in `Options.values`
    arc_columns: np.ndarray  # of each value in `Matched.arc_values`; empty without those features
    orientation_column: int  # the first of them
    distortion_column: int
    reordering: int
    distortion_limit: int
    stack_size: int
    beam: float  # the most by which a hypothesis may trail the best of its stack
    context_gain: float  # the most by which a good context may raise an option's estimate
    further_gain: float  # the share of that from the n-gram models after the first
    longer_gain: float  # and from the first's contexts of more than one word
    hole_cost: float  # expected of each untranslated run that is left behind, beyond its phrases'
    hole_jumps: float  # and the share that it is expected to lose of its best orientations' lead


# A run of nodes that is translated by itself, and what the constraints say of an arc's word.
ZONE = record(start="i4", stop="i4", parent="i4")
ARC_LIMIT = record(
    zone="i4",  # the innermost, or NONE
    after="i4",  # a node that must be translated first, or NONE
    is_ordered="?",
    is_forced="?",
)


class Matched(NamedTuple):
    """A few sentences, with the options of all their phrases. Arcs are numbered through them."""

    words: Ragged  # in their original order, as ids of the text's own vocabulary
    arcs: Ragged
    arc_values: np.ndarray  # [arc, value]
    arc_tokens: np.ndarray  # [n-gram model that reads arcs, arc]
    arc_limits: np.ndarray  # ARC_LIMIT; empty if no sentence has constraints
    zones: np.ndarray
    paths: Ragged  # the arcs of each match
    option_ranges: np.ndarray  # [match, first and stop]


# A path through the input that has options. Its arcs start at `first_step` in `paths.values`.
SPAN = record(
    start="i4",
    stop="i4",
    length="i4",
    first_step="i4",
    first_option="i4",
    stop_option="i4",
    score="f4",  # of its arcs
)

# One translation of a source phrase.
OPTION = record(
    estimate="f4",  # its score with the best orientations and no context; options are sorted by it
    further_estimate="f4",  # the share of that from the n-gram models after the first
    first_token="i4",  # that it gives the language model, or NONE
    first_score="f4",  # of that, with no context
    score="f4",  # of its values, which no context changes
    best_backward="f4",
    best_forward="f4",
    backward=f"{ORIENTATIONS}f4",  # the score of each orientation
    forward=f"{ORIENTATIONS}f4",
    forward_key="i4",  # a hash of those
    first_slot="i4",  # of its words and tokens
    length="i4",  # in words
    slots="i4",
)

# `id` is in the model's target vocabulary, or NONE for a copy. `source` is the first offset in the
# source phrase that the word is linked to, or NONE.
WORD = record(id="i4", source="i4")

# What an option gives one n-gram model, ended by an `id` of NONE. With no context, the model has
# `state` before this token, gives it and the later ones `rest`, and ends in `final_state`.
TOKEN = record(id="i4", state="i4", rest="f4", final_state="i4")

HYPOTHESIS = record(
    key="i8",  # hash of all that later scores depend on: equal keys are recombined
    score="f8",
    total="f8",  # score and future cost
    window="i8",  # coverage: bit b is set if node `gap + b` is translated
    blocks_key="i8",  # hash of the whole shift-reduce stack
    gap="i4",  # first untranslated node
    start="i4",  # of the last phrase
    stop="i4",
    block_start="i4",  # top of the shift-reduce stack of translated blocks
    block_stop="i4",
    below="i4",  # the hypothesis whose top block lies under this one's
    last_word="i4",  # the language model's state for that word alone
    backoff="f4",  # that model's score for dropping its whole context
    previous="i4",
    span="i4",
    option="i4",
    recombined="i4",  # the latest of the edges that lost to it in recombination
    chained="i4",  # while its stack is open: next slot in the same bucket
)

# One way to reach a hypothesis. `worse` links the others to the best; `decode.nbest` sorts them.
EDGE = record(total="f8", previous="i4", span="i4", option="i4", worse="i4")


class Options(NamedTuple):
    """Scored options. Each has a row, and as many slots as its longest list of tokens needs."""

    records: np.ndarray  # OPTION
    values: np.ndarray  # [option, value]: of the sources' and the stateless features
    orientations: np.ndarray  # [option, value]
    words: np.ndarray  # WORD [slot]
    tokens: np.ndarray  # TOKEN [n-gram model, slot]


class SpanTable(NamedTuple):
    """The spans of one sentence, and the future costs that they imply."""

    matched: Matched
    words: np.ndarray  # its row of `matched.words`
    spans: np.ndarray  # SPAN, by length and then start
    first_span: np.ndarray  # [length, start]
    starts: np.ndarray  # [node, length]: bit b is set if a span of that length starts at node + b
    hole_cost: np.ndarray  # [start, length], up to the distortion limit
    tail_cost: np.ndarray  # from each node to the end


class SearchGraph(NamedTuple):
    """The hypotheses that survived, a stack after another, each from best to worst."""

    hypotheses: np.ndarray
    states: np.ndarray  # [hypothesis, n-gram model]
    stack_starts: np.ndarray
    edges: np.ndarray  # edge i is the best into hypothesis i; recombined ones follow all of those
