"""The model folder: all that translation needs, in parts that can be copied anywhere together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field, ValidationError

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.settings import Settings
from preorder.decode.features import FeatureList, Weights
from preorder.decode.settings import FEATURE_NAME, PENALTIES, SearchSettings
from preorder.model.confidence import UNFITTED, Confidence
from preorder.model.parts import (
    LANGUAGE_MODEL,
    NAMED_NGRAMS,
    ReorderingParts,
    ScoringParts,
    ngram_folder,
)
from preorder.reorder.settings import GraphSettings

KIND = storage.Kind("translation model", version=2)
TEXT, PARSER, PREORDERER, CLASSES, PATTERNS = "text", "parser", "preorderer", "classes", "patterns"
TABLE, GUESSER, JOINT, MEMORY = "table", "guesser", "joint", "memory"
LM = ngram_folder(LANGUAGE_MODEL)
OPTIONAL_REORDERING = (PARSER, PREORDERER, CLASSES, PATTERNS)  # named as in `ReorderingParts`

# Format 1 may have weights for these features where the model lacks them. One that was imported
# may lack the weights of the others, which its moses.ini did not have.
_MAYBE_IDLE = (*NAMED_NGRAMS, "path", "detours")
_MAYBE_OMITTED = ("reordering", "distortion", "word_penalty")


class Calibration(Settings):
    """What was fitted on the dev set once the weights were tuned."""

    near_bonus: float = Field(1.0, ge=0)
    """For the pairs of near matches. With 0 they are not sought."""
    confidence: Confidence = UNFITTED


class Description(Settings):
    """What the folder's manifest says of the model."""

    preorderer: str | None = None
    graph: GraphSettings = GraphSettings()
    search: SearchSettings
    language_models: tuple[Annotated[str, Field(pattern=f"^{FEATURE_NAME}$")], ...] = ()
    """The further language models and class models."""
    rescored: tuple[str, ...] = ()
    """Those of them that only rescore n-best lists."""
    features: tuple[str, ...] = PENALTIES
    """The stateless features."""
    weights: dict[int, Weights] = Field(min_length=1)
    """For each distortion limit that was tuned for."""
    calibration: Calibration = Calibration()
    provenance: dict[str, Any] = {}
    """The settings, versions and input checksums that the model was built from."""


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    description: Description
    origin: Origin

    @staticmethod
    def open(path: Path) -> ModelFolder:
        """Checks that no part has gone missing, and loads none."""
        return ModelFolder(path, describe(path), Origin.of(path))

    @property
    def reordering(self) -> ReorderingParts:
        name, graph = self.description.preorderer, self.description.graph
        optional = self._present(OPTIONAL_REORDERING)
        return ReorderingParts(text=self.path / TEXT, name=name, graph=graph, **optional)

    @property
    def scoring(self) -> ScoringParts:
        description = self.description
        names = (LANGUAGE_MODEL, *self._present(NAMED_NGRAMS), *description.language_models)
        return ScoringParts(
            table=self.path / TABLE,
            ngrams={name: self.path / ngram_folder(name) for name in names},
            guesser=self._present([GUESSER]).get(GUESSER),
            joint=self._present([JOINT]).get(JOINT),
            rescored=description.rescored,
            features=description.features,
            branches=bool(description.graph.lattice or self._present([PATTERNS])),
        )

    @property
    def memory(self) -> Path | None:
        return self._present([MEMORY]).get(MEMORY)

    def weights(self, features: FeatureList, distortion_limit: int) -> Weights:
        """Those tuned for the nearest limit, once all have been checked against the features."""
        tuned = {limit: self._checked(features, limit) for limit in self.description.weights}
        return tuned[min(tuned, key=lambda limit: abs(limit - distortion_limit))]

    def _checked(self, features: FeatureList, limit: int) -> Weights:
        weights = self.description.weights[limit]
        if storage.version_of(self.path) == 1:
            idle = set(_MAYBE_IDLE).difference(features.names)
            weights = {name: values for name, values in weights.items() if name not in idle}
            if not self.description.provenance:
                omitted = (each for each in features if each.name in _MAYBE_OMITTED)
                weights = {each.name: [0.0] * each.width for each in omitted} | weights
        try:
            return features.named(features.vector(weights))
        except PreorderError as error:
            place = f"{self.path / storage.MANIFEST}, distortion limit {limit}"
            raise PreorderError(f"{place}: {error}") from error

    def _present(self, names: Sequence[str]) -> dict[str, Path]:
        return {name: self.path / name for name in names if (self.path / name).exists()}


def best_weights(tunings: Iterable[dict[str, Any]]) -> dict[int, Weights]:
    """For each distortion limit, those of the run that scored highest."""
    runs = sorted(tunings, key=lambda run: (run["distortion"], run["bleu"]))
    return {run["distortion"]: run["weights"] for run in runs}


def describe(path: Path) -> Description:
    try:
        return Description(**storage.load(path, KIND).details)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise PreorderError(
            f"{path / storage.MANIFEST} is damaged at {place}: {error.errors()[0]['msg']}"
        ) from error


class Origin(NamedTuple):
    """Where a model was opened, so that another process can open the same one."""

    path: Path
    checksum: str  # of the manifest, which changes with any part

    @staticmethod
    def of(path: Path) -> Origin:
        return Origin(path.resolve(), storage.checksum(path / storage.MANIFEST))


def unchanged(origin: Origin | None) -> Origin:
    """For the sender to check: an error while a pool's worker unpickles makes the pool hang."""
    if origin is None:
        raise PreorderError("only a model that was loaded from a folder can be pickled")
    if not (origin.path / storage.MANIFEST).is_file() or Origin.of(origin.path) != origin:
        raise PreorderError(f"{origin.path} has changed since it was loaded: load it again")
    return origin
