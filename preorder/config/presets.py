"""The systems that a config can name or start from: presets of independent choices."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from preorder.phrases.settings import Units
from preorder.reorder.registry import PREORDERERS

NgramModel = Literal["tuples", "target_tags", "source_tags"]
GraphKind = Literal["lattice", "patterns"]


class Preset(NamedTuple):
    preorderer: str | None = None
    distortion_limit: int = 0
    graph: GraphKind | None = None  # or else one order
    units: Units = "phrases"
    models: tuple[NgramModel, ...] = ()  # besides the language model
    settings: Mapping[str, Any] = {}  # which hold whatever the pair's say


_NGRAM = Preset(units="tuples", models=("tuples", "target_tags"))

_DE_GISPERT = {
    "alignment": {"model": "fast_align", "diagonal": True},
    "preordering": {"rounds": 1, "first_diagonal": True},
    "classes": {"count": 50},
    "neural": {
        "samples": {"features": "paper", "words": 5000, "max_weight": 1},
        "embedding": 50,
        "hidden": [100, 50],
        "optimizer": "sgd",
        "learning_rate": 1,
        "batch_size": 64,
        "epochs": 20,
    },
    "phrases": {"reordering": "hier-mslr", "keep_words": False},
    "lm": {"prune": []},
    "memory": False,
    "joint": {"rescore": False},
    "unknown_words": "copy",
    "tuning": {"optimizer": "plain-mert"},
}

_BEST = {
    "encoder": {"teach": True},
    "language_models": {"fine_classes": {"classes": 200, "order": 7}},
    "joint": {"rescore": True},
}

PRESETS = {
    "baseline": Preset(distortion_limit=10),
    **{name: Preset(name, distortion_limit=3) for name in PREORDERERS},
    "paper": Preset("neural", distortion_limit=3, settings=_DE_GISPERT),
    "neural-lattice": Preset("neural", graph="lattice", models=("target_tags",)),
    "contextual-lattice": Preset("contextual", graph="lattice", models=("target_tags",)),
    "best": Preset("contextual", graph="lattice", models=("target_tags",), settings=_BEST),
    "patterns": Preset(graph="patterns"),
    "ngram": _NGRAM,
    "ngram-graph": _NGRAM._replace(graph="patterns"),
    "ngram-graph-pos": _NGRAM._replace(graph="patterns", models=(*_NGRAM.models, "source_tags")),
}
