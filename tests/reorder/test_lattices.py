import itertools

import numpy as np
import pytest

from preorder.core.ragged import Ragged
from preorder.reorder.contextual import training as contextual_training
from preorder.reorder.graphs.lattices import lattices, pack
from preorder.reorder.interface import Draws
from preorder.reorder.settings import ContextualSettings, LatticeSettings, NeuralSettings
from preorder.reorder.swap import neural_training
from tests.graph_paths import order_of, paths
from tests.reorder.toy import verb_final, verb_final_samples, verb_final_training


@pytest.mark.parametrize("arcs_per_word", [1, 2.5, 100])
@pytest.mark.parametrize("seed", range(5))
def test_paths_are_orders_with_the_models_scores_and_the_best_are_kept(seed, arcs_per_word):
    random = np.random.default_rng(seed)
    lengths = np.array([1, 6, 4, 2])
    sentences = Ragged.from_lengths(np.zeros(lengths.sum()), lengths)
    draws = Draws(
        np.array([np.concatenate([*map(random.permutation, lengths)]) for _ in range(8)], np.int32),
        Ragged.from_lengths(random.normal(size=lengths @ lengths).astype(np.float32), lengths**2),
    )
    packed, whole = pack(draws, sentences, arcs_per_word), pack(draws, sentences, 100)
    for row, length in enumerate(lengths):
        gains, arcs = np.triu(draws.gains.row(row).reshape(length, length), 1), packed.row(row)
        drawn = [tuple(sentences.with_values(order).row(row)) for order in draws.orders]

        def score(order, gains=gains):
            inverted = sum(gains[b, a] for a, b in itertools.combinations(order, 2))
            return inverted - gains.clip(min=0).sum()

        found = {order_of(path): path for path in paths(arcs)}
        assert len(arcs) <= arcs_per_word * length
        assert (arcs["tail"] < arcs["head"]).all() and (np.diff(arcs["tail"]) >= 0).all()
        assert {arc.item() for path in found.values() for arc in path} == set(arcs.tolist())
        for order, path in found.items():
            assert sorted(order) == list(range(length))
            assert sum(arc["score"] for arc in path) == pytest.approx(score(order), abs=0.02)
            assert any(arc["detour"] for arc in path) == (order != drawn[0])
        every = set(map(order_of, paths(whole.row(row))))
        assert drawn[0] in found and set(drawn) <= every
        if arcs_per_word >= 2:
            assert max(every, key=score) in found


@pytest.mark.parametrize(
    ("trainer", "toy", "settings"),
    [
        (neural_training, verb_final_samples, NeuralSettings(epochs=1, batch_size=64)),
        (
            contextual_training,
            verb_final_training,
            ContextualSettings(max_epochs=1, hidden=16, embedding=16),
        ),
    ],
)
def test_a_lattice_holds_the_best_order_and_ignores_threads_and_neighbours(trainer, toy, settings):
    model = trainer.train(toy(300), settings)
    source, _ = verb_final(120, seed=1)
    shape = LatticeSettings(temperature=5, arcs_per_word=3)
    arcs, best = lattices(model, source, shape, 2), model.orders(source)
    assert 1.5 * len(best.values) < len(arcs.values) <= 3 * len(best.values)
    assert arcs.values["position"][arcs.values["detour"] == 0].tolist() == best.values.tolist()
    for row in (0, 57, 119):
        alone = lattices(model, source.take(range(row, row + 1)), shape, 1)
        assert alone.values.tolist() == arcs.row(row).tolist()
