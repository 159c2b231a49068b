"""How much a system's test score varies between tuning runs.

    python benchmarks/steadiness.py MODEL DEV TEST

DEV and TEST are stems: `data/dev` means `data/dev.en` and `data/dev.hi`.
"""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from cyclopts import run

from preorder import Translator
from preorder.core.borrowing import one_blas_thread
from preorder.core.files import read_lines
from preorder.decode.decoder import Decoder
from preorder.evaluate.languages import main_metric
from preorder.evaluate.metrics import Scorer, score
from preorder.model.dev_set import DevSet
from preorder.tune.loop import tune
from preorder.tune.settings import TunerSettings


def main(
    model: Path,
    dev: str,
    test: str,
    *,
    runs: int = 5,
    jitter: float = 0,
    settings: TunerSettings = TunerSettings(),
) -> None:
    """Tune the model's system anew several times on one thread, and score each run.

    Parameters
    ----------
    jitter
        Give each run its own starting weights: each is multiplied by a random factor whose
        logarithm has this standard deviation.
    """
    translator = Translator.load(model, memory=False, threads=1)
    processor, decoder = translator.reorderer.processor, translator.decoder
    features, language = decoder.model.features, processor.target_language
    metric = main_metric(language)

    def sides(stem: str) -> list[list[str]]:
        codes = processor.source_language, language
        return [list(read_lines(Path(f"{stem}.{code}"))) for code in codes]

    (dev_lines, *dev_references), (test_lines, *test_references) = sides(dev), sides(test)
    source, characters = translator.read(dev_lines), metric == "char-bleu"
    dev_set = DevSet(processor, source, dev_references, decoder.model, characters)
    decode = partial(dev_set.decode, decoder.settings, settings.nbest, 1)
    scorer, scores, seconds = Scorer(test_references, language), [], []

    for number in range(1, runs + 1):
        factors = np.random.default_rng(number).lognormal(0, jitter, len(features.start))
        start = features.start * np.where(features.tuned, factors, 1)
        began = time.process_time()
        with one_blas_thread:
            tuning = tune(decode, start, features.tuned, settings, number)
        seconds.append(time.process_time() - began)
        tuned = Decoder(decoder.model, features.named(tuning.best.weights), decoder.settings)
        output = replace(translator, decoder=tuned).translate(test_lines)
        scores.append(score(metric, scorer.measure(metric, output).statistics.sum(axis=0)))
        print(
            f"run {number}: test {scores[-1]:.2f}, dev {tuning.best.bleu:.2f}, "
            f"{len(tuning.trials)} iterations, {seconds[-1]:.1f} CPU s, {tuning.stopped}",
            flush=True,
        )
    # The median, because the first run also loads the compiled code.
    print(
        f"{metric} {np.mean(scores):.2f} ± {np.std(scores, ddof=1):.2f}, "
        f"median {np.median(seconds):.1f} CPU s"
    )


if __name__ == "__main__":
    run(main)
