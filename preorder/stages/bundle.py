"""The `bundle` step."""

import json
from pathlib import Path

from preorder.core import storage
from preorder.decode.settings import SearchSettings
from preorder.model import folder
from preorder.reorder.settings import GraphSettings


def run(
    text: Path,
    table: Path,
    lm: Path,
    *,
    tunings: list[Path],
    output: Path,
    tuples: Path | None = None,
    target_tags: Path | None = None,
    source_tags: Path | None = None,
    name: str | None = None,
    preorderer: Path | None = None,
    parser: Path | None = None,
    graph: GraphSettings = GraphSettings(),
    classes: Path | None = None,
    patterns: Path | None = None,
    search: SearchSettings = SearchSettings(),
    provenance: str = "{}",
) -> None:
    """Gather a system's parts into a model folder that can be copied anywhere.

    Parameters
    ----------
    text
        The prepared corpus's text processor.
    table
        The phrase table.
    lm
        The language model.
    tuples
        The tuple model, if any.
    target_tags
        The target-tag model, if any.
    source_tags
        The source-tag model, if any.
    tunings
        Results of `tune`. For each distortion limit, the best on the dev set is kept.
    output
        The model folder to make.
    name
        Which preorderer, if any.
    preorderer
        Its folder.
    parser
        A parser folder, for a system that reads trees or their tags.
    classes
        The source's word classes, if they are its tags.
    patterns
        Reordering patterns, from `extract-patterns`.
    provenance
        The settings, versions and inputs that it was built from, as JSON, for the record.
    """
    runs = sorted((json.loads(path.read_bytes()) for path in tunings), key=lambda run: run["bleu"])
    weights = {run["distortion"]: run["weights"] for run in runs}
    description = folder.Description(
        preorderer=name,
        graph=graph,
        search=search,
        weights=dict(sorted(weights.items())),
        provenance=json.loads(provenance),
    )
    parts = {
        folder.TEXT: text,
        folder.PARSER: parser,
        folder.PREORDERER: preorderer,
        folder.TABLE: table,
        folder.LM: lm,
        folder.CLASSES: classes,
        folder.PATTERNS: patterns,
        folder.TUPLES: tuples,
        folder.TARGET_TAGS: target_tags,
        folder.SOURCE_TAGS: source_tags,
    }
    with folder.new_model(output, description) as model:
        for part, path in parts.items():
            if path:
                storage.copy(path, model / part)
