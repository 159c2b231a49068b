"""Labelling pairs of siblings with the order that has fewer crossing links (Jehl et al. 2014)."""

import numpy as np

from preorder.core.errors import PreorderError
from preorder.core.parallel import chunks, map_in_order
from preorder.reorder.crossings import crossings_saved
from preorder.reorder.interface import Training
from preorder.reorder.settings import SampleSettings
from preorder.reorder.siblings import find_siblings
from preorder.reorder.swap.features import FeatureReader, FeatureSpace
from preorder.reorder.swap.samples import Samples

_SENTENCES_PER_DRAW = 500


def label_pairs(training: Training, settings: SampleSettings) -> Samples:
    """Label each pair of siblings with its cheaper order, and drop the ties."""
    space = FeatureSpace.of(training.source, training.clustering, settings)
    reader = FeatureReader(space, training.source)

    def label(rows: range) -> tuple[np.ndarray, np.ndarray]:
        siblings = find_siblings(training.source.parsed.heads.take(rows))
        saved = crossings_saved(siblings, training.links.take(rows))
        return reader.read(rows, siblings._replace(pairs=siblings.pairs[saved != 0])), saved

    parts = chunks(len(training.source), _SENTENCES_PER_DRAW)
    shuffled = [parts[index] for index in np.random.default_rng(0).permutation(len(parts))]
    features, savings = [], []
    for part, saved in map_in_order(label, shuffled, training.threads):
        features.append(part)
        savings.append(saved[saved != 0])
        if sum(map(len, savings)) >= settings.limit:
            break
    saved = np.concatenate(savings)
    if len(saved) == 0:
        raise PreorderError("too little text to learn word order from: no two siblings are aligned")
    weights = np.minimum(np.abs(saved), settings.max_weight)
    return Samples(space, np.concatenate(features), saved > 0, weights / weights.mean())
