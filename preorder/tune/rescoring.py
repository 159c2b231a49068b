"""Tuning the weights of a rescorer once those of the search are settled.

Tuned together, the search's weights would come to lean on scores that the search cannot see, and
its lists would get worse. So they keep their proportions, and the lists need no decoding again.
"""

import numpy as np

from preorder.decode.features import Feature, FeatureList
from preorder.tune.courses import Trial, Tuning
from preorder.tune.loop import tune
from preorder.tune.pool import Pool
from preorder.tune.settings import TunerSettings


def tune_rescorer(
    lists: Pool,
    searched: np.ndarray,
    features: FeatureList,
    rescorer: Feature,
    settings: TunerSettings,
    run: int = 1,
) -> Tuning:
    """`searched` are the weights that made the lists, with 0 for the rescorer.

    Its starting weights are for searched ones of Euclidean length 1.
    """
    size, columns = np.linalg.norm(searched[features.tuned]), features.columns(rescorer)
    scores = lists.scores(searched / size)
    scores -= scores[lists.offsets[:-1]][lists.sentences]  # or a penalty would drown the rest
    rows = np.vstack([scores, lists.features[columns]]).astype(np.float32)
    pool = Pool(lists.sentences, rows, lists.statistics)

    def ranked(weights: np.ndarray) -> Pool:
        order = np.lexsort((-pool.scores(weights), pool.sentences))
        return Pool(pool.sentences, pool.features.take(order, axis=1), pool.statistics[order])

    def whole(trial: Trial) -> Trial:
        weights = searched.copy()
        weights[columns] = trial.weights[1:] * size / trial.weights[0]
        return Trial(weights, trial.bleu)

    found = tune(ranked, np.append(1, rescorer.start), np.ones(len(rows), np.bool_), settings, run)
    trials = [Trial(searched, lists.bleu(searched))]
    trials += (whole(trial) for trial in found.trials if trial.weights[0] > 0)
    if found.best.weights[0] <= 0 or found.best.bleu <= trials[0].bleu:
        return Tuning(trials, trials[0], "found no gain in rescoring")
    return Tuning(trials, whole(found.best), found.stopped)
