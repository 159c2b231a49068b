"""The systems that a config can name: presets of independent choices."""

from typing import Literal, NamedTuple

from preorder.phrases.settings import Units
from preorder.reorder.registry import PREORDERERS

NgramModel = Literal["tuples", "target_tags", "source_tags"]


class System(NamedTuple):
    preorderer: str | None = None
    distortion_limit: int = 0
    graph: Literal["lattice", "patterns"] | None = None  # or else one order
    units: Units = "phrases"
    models: tuple[NgramModel, ...] = ()  # besides the language model


_NGRAM = System(units="tuples", models=("tuples", "target_tags"))

SYSTEMS = {
    "baseline": System(distortion_limit=10),
    **{name: System(name, distortion_limit=3) for name in PREORDERERS},
    "neural-lattice": System("neural", graph="lattice", models=("target_tags",)),
    "contextual-lattice": System("contextual", graph="lattice", models=("target_tags",)),
    "patterns": System(graph="patterns"),
    "ngram": _NGRAM,
    "ngram-graph": _NGRAM._replace(graph="patterns"),
    "ngram-graph-pos": _NGRAM._replace(graph="patterns", models=(*_NGRAM.models, "source_tags")),
}
