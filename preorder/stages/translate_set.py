"""The `translate-set` step."""

import json
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.files import write_lines
from preorder.core.parallel import usable_threads
from preorder.core.stopwatch import Stopwatch
from preorder.core.text import UNKNOWN, Text
from preorder.corpus.processor import TextProcessor
from preorder.decode.decoder import Decoder
from preorder.decode.settings import SearchSettings
from preorder.messages.masks import is_mask
from preorder.model.decoder_input import DecoderInput
from preorder.model.parts import ScoringParts
from preorder.model.reorderer import Reorderer
from preorder.model.scoring import load_log_linear
from preorder.model.translator import Translator
from preorder.phrases.spelling import Phrases
from preorder.reorder.graphs.patterns import Patterns


def run(
    sentences: Path,
    graphs: Path,
    text: Path,
    tuning: Path,
    *,
    scoring: ScoringParts,
    output: Path,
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
        Decoder(load_log_linear(scoring), tuned["weights"], search),
    )
    source = DecoderInput.load(graphs, sentences, processor)
    batch, inputs = source.batch, source.graphs

    first = range(1)  # decoding it loads the compiled code
    list(translator.decoder.decode(batch.words.take(first), inputs.take(first), lambda *_: None))
    stopwatch = Stopwatch()
    translations, drafts = translator.best_of(source)
    stopwatch.lap("decoding")

    details = {
        "run": tuned["run"],
        "distortion": search.distortion_limit,
        "stack": search.stack_size,
        "source_words": len(batch.words.sentences.values),
        "unknown_share": _unknown_share(batch.words, translator.decoder.model.table),
        "hypotheses": sum(draft.expanded for draft in drafts),
        "seconds": source.seconds | stopwatch.seconds,
    }
    with storage.new_folder(output, "translation", details) as folder:
        write_lines(folder / "translation.txt", translations)
        if patterns:
            taken = np.array([detour for draft in drafts for detour in draft.detours], np.int64)
            uses = Patterns.load(patterns).uses(inputs.arcs.values["detour"], taken)
            write_lines(folder / "patterns.tsv", uses)


def _unknown_share(text: Text, table: Phrases) -> float:
    """Of the words with a letter, those that the training corpus lacks."""
    words = text.vocabulary.words
    counts = text.word_counts() * [any(map(str.isalpha, x)) and not is_mask(x) for x in words]
    return float(
        counts[table.source_vocabulary.encode(words) == UNKNOWN].sum() / max(counts.sum(), 1)
    )
