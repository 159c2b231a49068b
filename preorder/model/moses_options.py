"""What becomes of each section and feature option that Moses knows. The unlisted are refused.

The names are those of Moses's `Parameter.cpp`, and of its features' `SetParameter` methods.
"""

_OFF = ("0", "false", "no", "n")

READ_SECTIONS = {"feature", "weight", "distortion-limit", "stack", "max-phrase-length"}

# They prune or stop Moses's search, and leave every translation's score as it is.
SEARCH_SECTIONS = set(
    """beam-threshold early-discarding-threshold translation-option-threshold stack-diversity
    disable-discarding max-partial-trans-opt max-trans-opt-per-coverage cube-pruning-pop-limit
    cube-pruning-diversity cube-pruning-lazy-scoring cube-pruning-deterministic-search time-out
    segment-time-out""".split()
)
# Of [search-algorithm]: cube pruning, and batched requests to the language model.
SEARCH_ALGORITHMS = ("1", "4")

# They say how Moses runs and what else it prints, or only adjust something that is refused.
HARMLESS_SECTIONS = set(
    """config input-file verbose version show-weights description threads no-cache clean-lm-cache
    minphr-memory minlexr-memory factor-delimiter start-translation-id references
    print-id print-passthrough print-passthrough-in-n-best print-all-derivations
    print-alignment-info print-alignment-info-in-n-best alignment-output-file sort-word-alignment
    report-all-factors report-all-factors-in-n-best report-segmentation
    report-segmentation-enriched translation-details translation-all-details
    tree-translation-details output-hypo-score output-unknowns output-word-graph
    output-search-graph output-search-graph-extended output-search-graph-slf
    output-search-graph-pb output-search-graph-hypergraph unpruned-search-graph
    include-lhs-in-search-graph n-best-list n-best-factor n-best-trees labeled-n-best-list
    include-segmentation-in-n-best lattice-samples recover-input-path
    server daemon serial server-port server-log server-maxconn server-maxconn-backlog
    server-keepalive-maxconn server-keepalive-timeout server-timeout session-timeout
    session-cache-size
    mbr-size mbr-scale lmbr-p lmbr-r lmbr-thetas lmbr-map-weight lmbr-pruning-factor
    lattice-hypo-set unknown-word-prefix unknown-word-suffix xml-brackets max-chart-span
    non-terminals rule-limit source-label-overlap unknown-lhs
    default-non-term-for-empty-range-only s2t-parsing-algorithm""".split()
)

# They change the translations, unless they have one of these values.
NEUTRAL_SECTIONS = {
    "input-factors": ("0",),
    "output-factors": ("0",),
    "inputtype": ("0",),
    "mapping": ("0 T 0", "T 0"),
    "decoding-graph-backoff": ("0",),
    "search-algorithm": ("0",),
    "xml-input": ("pass-through",),
} | dict.fromkeys(
    """drop-unknown mark-unknown phrase-drop-allowed always-create-direct-transopt
    lmodel-oov-feature monotone-at-punctuation early-distortion-cost minimum-bayes-risk
    lminimum-bayes-risk consensus-decoding mira""".split(),
    _OFF,
)

# Options that are read, or that only matter to tuning, logging and loading.
ACCEPTED_OPTIONS = set(
    """name num-features path type order table-limit tuneable tuneable-components verbosity
    filterable require-sorting-after-source-context cache-size lazyken load""".split()
)
NEUTRAL_OPTIONS = {
    "oov-feature": _OFF,
    "per-phrase-table": _OFF,
    "sparse": _OFF,
    "dub": ("0",),  # any other lowers the probability of unknown words
}
