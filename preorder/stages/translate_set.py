"""The `translate-set` step."""

import json
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.files import read_lines, write_lines
from preorder.core.graphs import Graphs
from preorder.core.parallel import usable_threads
from preorder.core.stopwatch import Stopwatch
from preorder.corpus.processor import TextProcessor
from preorder.decode.decoder import Decoder
from preorder.decode.models import Models
from preorder.decode.settings import SearchSettings
from preorder.model.batch import Batch
from preorder.model.reorderer import Reorderer
from preorder.model.translator import Translator
from preorder.reorder.graphs.patterns import Patterns


def run(
    sentences: Path,
    graphs: Path,
    text: Path,
    table: Path,
    lm: Path,
    tuning: Path,
    *,
    output: Path,
    tuples: Path | None = None,
    target_tags: Path | None = None,
    source_tags: Path | None = None,
    patterns: Path | None = None,
    search: SearchSettings = SearchSettings(),
    threads: int | None = None,
) -> None:
    """Translate a test set with the weights of one tuning run, and time it.

    Parameters
    ----------
    sentences
        The test set, from `read-set`.
    graphs
        The same, from `reorder-set`.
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
    patterns
        The patterns that made the graphs. Their uses are then counted in patterns.tsv.
    tuning
        The result of `tune`.
    output
        The folder to make, with translation.txt.
    threads
        The most threads to use; all CPUs by default.
    """
    tuned = json.loads(tuning.read_bytes())
    processor = TextProcessor.load(text)
    translator = Translator(
        Reorderer(processor, threads=usable_threads(threads)),
        Decoder(Models.load(table, lm, tuples, target_tags, source_tags), tuned["weights"], search),
    )
    lines = list(read_lines(sentences / "source.txt"))
    batch, (inputs, earlier) = Batch.read(processor, lines), Graphs.load(graphs)

    first = range(1)  # decoding it loads the compiled code
    list(translator.decoder.decode(batch.words.take(first), inputs.take(first), lambda *_: None))
    stopwatch = Stopwatch()
    translations, drafts = translator.translate_graphs(batch, inputs)
    stopwatch.lap("decoding")

    details = {
        "run": tuned["run"],
        "distortion": search.distortion_limit,
        "stack": search.stack_size,
        "source_words": len(batch.words.sentences.values),
        "hypotheses": sum(draft.expanded for draft in drafts),
        "seconds": earlier["seconds"] | stopwatch.seconds,
    }
    with storage.new_folder(output, "translation", details) as folder:
        write_lines(folder / "translation.txt", translations)
        if patterns:
            taken = np.array([detour for draft in drafts for detour in draft.detours])
            uses = Patterns.load(patterns).uses(inputs.arcs.values["detour"], taken)
            write_lines(folder / "patterns.tsv", uses)
