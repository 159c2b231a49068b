"""Graph search, and the n-gram models of tuples and tags."""

import numpy as np
import pytest

from preorder.classes.induction import induce_classes
from preorder.classes.settings import ClassSettings
from preorder.core.errors import PreorderError
from preorder.core.graphs import Graphs, chains
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.decode.decoder import Decoder
from preorder.decode.log_linear import LogLinearModel
from preorder.decode.settings import SearchSettings
from preorder.decode.streams import ClassNgrams, SourceTagNgrams, TupleNgrams
from preorder.lm.estimate import estimate
from preorder.lm.settings import LanguageModelSettings
from preorder.lm.target_tags import TargetTagModel
from preorder.lm.tuple_model import TupleModel
from preorder.phrases.lookup import ROOT_NODE
from preorder.phrases.settings import PhraseSettings
from preorder.phrases.spelling import as_table
from preorder.reorder.graphs.lattices import pack
from preorder.reorder.interface import Draws
from preorder.stages.train_tuples import as_tuples
from tests.decode.brute_force import log_probability
from tests.decode.random_systems import random_weights
from tests.graph_paths import order_of, paths
from tests.kernels import child, option_range
from tests.phrases.reference import build_index
from tests.phrases.slow_tuples import name, random_corpus, segment

TRIGRAMS = LanguageModelSettings(order=3)


def random_models(random, units):
    source, target, links = random_corpus(random, 80)
    tags = Text.from_tokens(random.choice(list("NVA"), 6).tolist() for _ in range(40))
    table = build_index(
        source, target, links, PhraseSettings(max_length=3, max_options=2), units=units
    )
    tuples = TupleModel.train(*as_tuples(source, target, links), TRIGRAMS)
    classes = induce_classes(target, ClassSettings(count=2))
    ngrams = [
        TupleNgrams("tuples", tuples, table.source_vocabulary),
        ClassNgrams("target_tags", TargetTagModel.train(target, classes, TRIGRAMS)),
        SourceTagNgrams("source_tags", estimate(tags, TRIGRAMS)),
    ]
    model = LogLinearModel(table, estimate(target, TRIGRAMS), ngrams, branches=True)
    return model, model.features.vector(random_weights(random, model)), classes


def random_input(random, length):
    words = random.choice([*"abcd", "unknown"], length).tolist()
    orders = np.array([random.permutation(length) for _ in range(4)], np.int32)
    gains = Ragged.from_lengths(random.normal(size=length**2).astype(np.float32), [length**2])
    arcs = pack(Draws(orders, gains), Text.from_tokens([words]).sentences, length)
    return words, random.choice(list("NVA"), length).tolist(), arcs


def search(model, weights, words, tags, arcs=None, limit=0, nbest=1):
    text = Text.from_tokens([words])
    graphs = Graphs(arcs or chains(text.sentences.positions()), Text.from_tokens([tags]))
    settings = SearchSettings(distortion_limit=limit, stack_size=20_000, table_limit=0)
    decoder = Decoder(model, model.features.named(weights), settings)
    (found,) = decoder.decode(text, graphs, lambda _, derivations: derivations, nbest)
    return found


@pytest.mark.parametrize("units", ["phrases", "tuples"])
@pytest.mark.parametrize("seed", range(10))
def test_a_graph_scores_as_the_best_of_its_paths(seed, units):
    random = np.random.default_rng(seed)
    model, weights, _ = random_models(random, units)
    words, tags, arcs = random_input(random, 5)
    totals = []
    for path in paths(arcs.values):
        alone = search(model, weights, *([row[i] for i in order_of(path)] for row in (words, tags)))
        values = model.features.named(alone.features[0])
        values["path"] = [sum(arc["score"] for arc in path)]
        values["detours"] = [-sum(arc["detour"] != 0 for arc in path)]
        totals.append(model.features.vector(values) @ weights)
    assert len(totals) > 1
    found = search(model, weights, words, tags, arcs, nbest=5).features @ weights
    assert found[0] == pytest.approx(max(totals), abs=1e-3)
    assert (np.diff(found) < 1e-3).all()


def every_derivation(table, words):
    """Lists of (source, target, links), with an unknown word as its own target."""
    if not words:
        yield []
    for length in range(1, len(words) + 1):
        source = words[:length]
        entries = [
            (table.target_vocabulary.decode(table.target(option)), table.links(option))
            for option in options_of(table, source)
        ]
        for target, links in entries or [(source, [(0, 0)])] * (length == 1):
            for rest in every_derivation(table, words[length:]):
                yield [(source, target, links), *rest]


def options_of(table, source):
    node = ROOT_NODE
    for word in table.source_vocabulary.encode(source).tolist():
        if (node := child(table.arrays, node, word)) < 0:
            return []
    return range(*option_range(table.arrays, node))


@pytest.mark.parametrize("units", ["phrases", "tuples"])
@pytest.mark.parametrize("seed", range(5))
def test_ngram_models_choose_as_brute_force_does(seed, units):
    random = np.random.default_rng(seed)
    model, _, word_classes = random_models(random, units)
    words, tags, _ = random_input(random, 5)
    streams, weights = [*model.option_ngrams, *model.arc_ngrams], np.zeros(model.features.width)
    ngrams = model.features.columns(*(each.feature for each in streams))
    weights[ngrams] = random.uniform(0.1, 1, 4)

    def values(steps):
        output = [word for _, target, _ in steps for word in target]
        (classes,) = word_classes.tag(Text.from_tokens([output]))
        tuples = [name(unit) for step in steps for unit in segment(*step)]
        lms = (each.lm for each in streams)
        return list(map(log_probability, lms, (output, tuples, classes, tags), strict=True))

    best = max(
        np.dot(values(steps), weights[ngrams])
        for steps in every_derivation(as_table(model.table), words)
    )
    assert search(model, weights, words, tags).features[0] @ weights == pytest.approx(
        best, abs=1e-3
    )


def test_distortion_expands_more_hypotheses_and_is_refused_on_a_graph():
    random = np.random.default_rng(0)
    model, weights, _ = random_models(random, "tuples")
    words, tags, arcs = random_input(random, 5)
    monotone, distorted = (search(model, weights, words, tags, limit=limit) for limit in (0, 5))
    assert len(words) <= monotone.expanded < distorted.expanded
    with pytest.raises(PreorderError, match="limit 0"):
        search(model, weights, words, tags, arcs, limit=3)
