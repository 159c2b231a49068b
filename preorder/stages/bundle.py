"""The `bundle` step."""

import json
from pathlib import Path

from preorder.decode.settings import SearchSettings
from preorder.model.folder import gather
from preorder.model.parts import ReorderingParts, ScoringParts


def run(
    *,
    reordering: ReorderingParts,
    scoring: ScoringParts,
    tunings: list[Path],
    output: Path,
    search: SearchSettings = SearchSettings(),
    provenance: str = "{}",
) -> None:
    """Gather a system's parts into a model folder that can be copied anywhere.

    Parameters
    ----------
    tunings
        Results of `tune`. For each distortion limit, the best on the dev set is kept.
    output
        The model folder to make.
    provenance
        The settings, versions and inputs that it was built from, as JSON, for the record.
    """
    runs = sorted((json.loads(path.read_bytes()) for path in tunings), key=lambda run: run["bleu"])
    best = {run["distortion"]: run["weights"] for run in runs}
    gather(output, reordering, scoring, search, dict(sorted(best.items())), json.loads(provenance))
