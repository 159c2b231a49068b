"""The `tune` step."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from preorder.core.checkpoints import checkpoints
from preorder.core.digest import code_digest
from preorder.core.errors import PreorderError
from preorder.core.files import write_json
from preorder.core.parallel import usable_threads
from preorder.corpus.processor import TextProcessor
from preorder.decode.features import FeatureList
from preorder.decode.joint import JOINT
from preorder.decode.rescoring import RESCORED
from preorder.decode.settings import SearchSettings
from preorder.decode.stateless.registry import STATELESS
from preorder.evaluate.languages import main_metric
from preorder.evaluate.stored import load_set
from preorder.model.decoder_input import DecoderInput
from preorder.model.dev_set import DevSet
from preorder.model.parts import ScoringParts
from preorder.model.scoring import load_log_linear
from preorder.tune.courses import Tuning
from preorder.tune.loop import tune
from preorder.tune.rescoring import tune_rescorer
from preorder.tune.settings import TunerSettings


def run(
    sentences: Path,
    graphs: Path,
    text: Path,
    *,
    scoring: ScoringParts,
    output: Path,
    searched: Path | None = None,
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
    output
        The JSON file for the best weights that were decoded, and for every iteration's.
    searched
        For a system with a joint model: this step's result without that. Its weights are kept,
        and the joint model's are tuned beside them.
    run
        The number of this tuning run, which varies the seed.
    threads
        The most threads to use; all CPUs by default.
    """
    processor, threads = TextProcessor.load(text), usable_threads(threads)
    metric = settings.metric or main_metric(processor.target_language)
    model, source = load_log_linear(scoring), DecoderInput.load(graphs, sentences, processor)
    features, references = model.features, load_set(sentences).references
    dev = DevSet(processor, source, references, model, characters=metric == "char-bleu")
    setup = {"distortion": search.distortion_limit, "run": run, "metric": metric}
    if bool(searched) != bool(scoring.joint):
        raise PreorderError("a joint model is tuned with --searched, and nothing else is")
    if searched:
        earlier = json.loads(searched.read_bytes())
        for trial in (earlier, *earlier["trials"]):
            trial["weights"][JOINT.name] = [0.0] * JOINT.width
        weights = features.vector(earlier["weights"])
        lists = dev.decode(search, RESCORED, threads, weights)
        tuning = tune_rescorer(lists, weights, features, JOINT, settings, run)
        write_json(output, setup | _record(tuning, features, earlier["trials"]))
        return
    decode = partial(dev.decode, search, settings.nbest, threads)
    inputs = [sentences, graphs, text, scoring.table, scoring.guesser, *scoring.ngrams.values()]
    code = code_digest(__name__, *(STATELESS[name] for name in scoring.features))
    recipe = search, settings, features.names, scoring.rescored, code
    with checkpoints(output, inputs, recipe) as resume:
        tuning = tune(decode, features.start, features.tuned, settings, run, threads, resume)
        write_json(output, setup | _record(tuning, features, []))


def _record(tuning: Tuning, features: FeatureList, earlier: list[Any]) -> dict[str, Any]:
    best, *trials = (
        {"bleu": trial.bleu, "weights": features.named(trial.weights)}
        for trial in (tuning.best, *tuning.trials)
    )
    return {**best, "stopped": tuning.stopped, "trials": earlier + trials}
