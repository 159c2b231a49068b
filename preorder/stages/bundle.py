"""The `bundle` step."""

import json
from pathlib import Path

from preorder.decode.settings import SearchSettings
from preorder.model.folder import Calibration, Description, best_weights
from preorder.model.parts import LANGUAGE_MODEL, NAMED_NGRAMS, ReorderingParts, ScoringParts
from preorder.model.saving import gather


def run(
    *,
    reordering: ReorderingParts,
    scoring: ScoringParts,
    tunings: list[Path],
    output: Path,
    memory: Path | None = None,
    calibration: Path | None = None,
    search: SearchSettings = SearchSettings(),
    provenance: str = "{}",
) -> None:
    """Gather a system's parts into a model folder that can be copied anywhere.

    Parameters
    ----------
    tunings
        Results of `tune`. For each distortion limit, the best on the dev set is kept.
    output
        The model folder to make. If there is one, what it has learnt is kept.
    memory
        The result of `remember`.
    calibration
        The result of `calibrate`.
    provenance
        The settings, versions and inputs that it was built from, as JSON, for the record.
    """
    description = Description(
        preorderer=reordering.name,
        graph=reordering.graph,
        search=search,
        language_models=tuple(sorted(scoring.ngrams.keys() - {LANGUAGE_MODEL, *NAMED_NGRAMS})),
        rescored=scoring.rescored,
        features=scoring.features,
        weights=best_weights(json.loads(path.read_bytes()) for path in tunings),
        calibration=Calibration.model_validate_json(
            calibration.read_bytes() if calibration else "{}"
        ),
        provenance=json.loads(provenance),
    )
    gather(output, description, reordering, scoring, memory)
