"""The `translate-set` step."""

import json
from pathlib import Path

from preorder.core import storage
from preorder.core.files import read_lines, write_lines
from preorder.core.graphs import load_graphs
from preorder.core.parallel import usable_threads
from preorder.core.stopwatch import Stopwatch
from preorder.corpus.processor import TextProcessor
from preorder.decode.decoder import Decoder
from preorder.decode.settings import SearchSettings
from preorder.lm.model import LanguageModel
from preorder.model.batch import Batch
from preorder.model.reorderer import Reorderer
from preorder.model.translator import Translator
from preorder.phrases.table import PhraseTable


def run(
    sentences: Path,
    graphs: Path,
    text: Path,
    table: Path,
    lm: Path,
    tuning: Path,
    *,
    output: Path,
    test: str = "",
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
    tuning
        The result of `tune`.
    output
        The folder to make, with translation.txt.
    test
        A label for the result.
    threads
        The most threads to use; all CPUs by default.
    """
    tuned = json.loads(tuning.read_bytes())
    processor = TextProcessor.load(text)
    translator = Translator(
        Reorderer(processor, threads=usable_threads(threads)),
        Decoder(PhraseTable.load(table), LanguageModel.load(lm), tuned["weights"], search),
    )
    lines = list(read_lines(sentences / "source.txt"))
    batch, (arcs, earlier) = Batch.read(processor, lines), load_graphs(graphs)

    translator.translate(["."])  # loads the compiled code
    stopwatch = Stopwatch()
    translations = translator.translate_graphs(batch, arcs)
    stopwatch.lap("decoding")

    details = {name: tuned[name] for name in ("pair", "system", "run")} | {
        "test": test,
        "distortion": search.distortion_limit,
        "stack": search.stack_size,
        "source_words": len(batch.words.sentences.values),
        "seconds": earlier["seconds"] | stopwatch.seconds,
    }
    with storage.new_folder(output, "translation", details) as folder:
        write_lines(folder / "translation.txt", translations)
