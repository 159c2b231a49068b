"""What the decoder's kernels pass to one another. Scores are weighted natural logarithms.

In a sentence, node `i` lies before the `i`-th word in decoding order, so nodes are positions.
"""

from typing import Any, NamedTuple

import numpy as np

from preorder.decode.tuple_model import TupleIds
from preorder.lm.lookup import Automaton
from preorder.phrases.lookup import PhraseArrays

Record = Any  # one element of a record array, whose fields Numba reads as attributes
NONE = -1

NO_REORDERING, WORD_BASED, HIERARCHICAL = range(3)


class Model(NamedTuple):
    table: PhraseArrays
    ngrams: tuple[Automaton, ...]  # by kind, as in `features.WORDS`
    uses: tuple[bool, ...]  # whether it has that kind; if not, another stands in
    lm_ids: np.ndarray  # the language model's id for each of the table's target words
    tag_ids: np.ndarray  # likewise the target-tag model's, and then one for copied words
    tuple_ids: TupleIds
    weights: np.ndarray
    reordering: int
    distortion_limit: int
    stack_size: int
    context_gain: float  # how much more than its estimate a phrase is allowed to score
    extras_gain: float  # the share of that from the tuple and target-tag models
    table_limit: int
    max_source_length: int
    max_target_length: int


class Input(NamedTuple):
    arcs: np.ndarray
    words: np.ndarray  # in their original order, as ids of the text's own vocabulary
    table_ids: np.ndarray  # for each word of that vocabulary; -1 if the table lacks it
    lm_ids: np.ndarray  # likewise, should the word be copied
    tags: np.ndarray  # the source-tag model's id for each word, in their original order


def record(**fields: str) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


# A path through the input that begins some source phrase. It may have no options of its own.
SPAN = record(
    start="i4",
    stop="i4",
    length="i4",
    phrase="i4",  # node of the table's trie
    first_option="i4",
    stop_option="i4",
    score="f4",  # of its arcs
)

# One translation of a source phrase.
OPTION = record(
    estimate="f4",  # all that it should add in a good context; options are sorted by this
    score="f4",  # the part that no context changes
    best_backward="f4",
    best_forward="f4",
    backward="4f4",
    forward="4f4",
    forward_key="i4",
    extras="f4",  # the estimate's share from the tuple and target-tag models
    lengths="3u1",  # its tokens for each n-gram model
    final_states="3i4",  # each model's, after those alone
    entry="i4",  # in the table, or NONE for a copied word
)

# An option's word, tuple or tag, scored with nothing before the option. Once a real context has led
# to the same state, the rest must score the same.
TOKEN = record(id="i4", state="i4", rest="f4")

HYPOTHESIS = record(
    key="i8",  # hash of all that later scores depend on: equal keys are recombined
    score="f8",
    total="f8",  # score and future cost
    window="i8",  # coverage: bit b is set if node `gap + b` is translated
    blocks_key="i8",
    gap="i4",  # first untranslated node
    start="i4",  # of the last phrase
    stop="i4",
    block_start="i4",  # top of the shift-reduce stack of translated blocks
    block_stop="i4",
    below="i4",  # the hypothesis whose top block lies under this one's
    states="4i4",  # of each n-gram model
    previous="i4",
    span="i4",
    option="i4",
    rivals="i4",  # best edge that was recombined into it
    chained="i4",  # while its stack is open: next slot in the same bucket
    place="i4",  # while its stack is open: index in the heap
)

# One way to reach a hypothesis. `worse` links them from best to worst.
EDGE = record(total="f8", previous="i4", span="i4", option="i4", worse="i4")


class Options(NamedTuple):
    """Ranked options, kept from one sentence to the next because frequent phrases recur."""

    records: np.ndarray  # OPTION
    tokens: np.ndarray  # TOKEN [kind, option, place]
    directory: np.ndarray  # direct-mapped from a trie node to its options
    used: np.ndarray  # one number
    phrase: np.ndarray  # the table's ids of the source words that are being given options


class Chart(NamedTuple):
    """The phrases of one input, and the future costs that they imply."""

    source: Input
    first_arc: np.ndarray  # that leaves each node
    spans: np.ndarray  # SPAN, by start and then length
    paths: np.ndarray  # [span, place]: its arcs
    first_span: np.ndarray  # [start, length]
    starts: np.ndarray  # [node, length]: bit b is set if node + b has options of that length
    hole_cost: np.ndarray  # [start, length], up to the distortion limit
    tail_cost: np.ndarray  # from each node to the end
    length: int


class Lattice(NamedTuple):
    """The hypotheses that survived, a stack after another, each from best to worst."""

    hypotheses: np.ndarray
    stack_starts: np.ndarray
    edges: np.ndarray  # edge i is the best into hypothesis i; rivals come after all of those
