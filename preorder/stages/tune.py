"""The `tune` step."""

from functools import partial
from pathlib import Path

from preorder.core.checkpoints import checkpoints
from preorder.core.digest import code_digest
from preorder.core.files import write_json
from preorder.core.graphs import Graphs
from preorder.core.parallel import usable_threads
from preorder.corpus.processor import TextProcessor
from preorder.decode.features import COPIED, to_named, to_vector
from preorder.decode.models import Models
from preorder.decode.settings import SearchSettings
from preorder.evaluate.languages import main_metric
from preorder.evaluate.stored import load_set
from preorder.model.dev_set import DevSet
from preorder.tune.loop import tune
from preorder.tune.settings import TunerSettings


def run(
    sentences: Path,
    graphs: Path,
    text: Path,
    table: Path,
    lm: Path,
    *,
    output: Path,
    tuples: Path | None = None,
    target_tags: Path | None = None,
    source_tags: Path | None = None,
    run: int = 1,
    search: SearchSettings = SearchSettings(),
    settings: TunerSettings = TunerSettings(),
    threads: int | None = None,
) -> None:
    """Tune the decoder's weights on a dev set, starting from flat ones.

    Parameters
    ----------
    sentences
        The dev set, from `read-set`.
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
    output
        The JSON file for the best weights that were decoded, and for every iteration's.
    run
        The number of this tuning run, which varies the seed.
    threads
        The most threads to use; all CPUs by default.
    """
    processor, threads = TextProcessor.load(text), usable_threads(threads)
    metric = settings.metric or main_metric(processor.target_language)
    parts = table, lm, tuples, target_tags, source_tags
    models, inputs = Models.load(*parts), (sentences, graphs, text, *parts)
    characters = metric == "char-bleu"
    dev = DevSet(processor, *load_set(sentences), Graphs.load(graphs)[0], models, characters)
    decode = partial(dev.decode, search, settings.nbest, threads)
    recipe = search, settings, code_digest(__name__)
    start = to_vector(models.flat_weights())
    tuned = start != 0
    tuned[COPIED] = False
    with checkpoints(output, inputs, recipe) as resume:
        tuning = tune(decode, start, tuned, settings, run, threads, resume)
        best, *named = (
            {"bleu": trial.bleu, "weights": to_named(trial.weights)}
            for trial in (tuning.best, *tuning.trials)
        )
        setup = {"distortion": search.distortion_limit, "run": run, "metric": metric}
        write_json(output, {**setup, **best, "stopped": tuning.stopped, "trials": named})
