import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy

from preorder.core.errors import PreorderError
from preorder.reorder.settings import NeuralSettings, SampleSettings
from preorder.reorder.swap import neural
from preorder.reorder.swap.neural_sgd import run_epoch
from preorder.reorder.swap.neural_training import Network, train
from tests.reorder.toy import resumed_and_whole, verb_final, verb_final_samples, verb_final_training

QUICK = NeuralSettings(batch_size=32, epochs=3)
SGD = NeuralSettings(optimizer="sgd", learning_rate=1, batch_size=64, epochs=8)
each_optimizer = pytest.mark.parametrize("settings", [QUICK, SGD], ids=["adam", "sgd"])
each_feature_set = pytest.mark.parametrize(
    "sampling", [SampleSettings(), SampleSettings(features="paper")], ids=["extended", "paper"]
)


def parameters_of(network):
    return {name: value.numpy().copy() for name, value in network.state_dict().items()}


@each_optimizer
@each_feature_set
def test_network_learns_a_verb_final_order(tmp_path, settings, sampling):
    train(verb_final_samples(300, sampling), settings).save(tmp_path / "network")
    unseen, expected = verb_final(50, seed=1)
    assert neural.load(tmp_path / "network").orders(unseen, threads=2).to_lists() == expected


@each_feature_set
def test_compiled_network_equals_pytorch(sampling):
    samples = verb_final_samples(30, sampling).samples
    network = Network(samples.space, QUICK)
    stay, swap = network(torch.from_numpy(samples.features)).detach().numpy().T
    compiled = neural.SwapNetwork(samples.space, parameters_of(network)).log_odds(samples.features)
    assert compiled == pytest.approx(swap - stay, abs=1e-5)


@each_feature_set
@pytest.mark.parametrize("sizes", [{}, {"embedding": 1, "hidden": (1, 1)}], ids=["usual", "least"])
def test_compiled_descent_equals_pytorch(sampling, sizes):
    torch.manual_seed(0)
    samples = verb_final_samples(30, sampling).samples
    network = Network(samples.space, SGD.model_copy(update=sizes))
    order = np.random.default_rng(0).permutation(len(samples.swapped))[:150]  # a short last batch
    trained, mean_loss = run_epoch(parameters_of(network), samples, order, SGD)

    features, swapped, weights = map(torch.from_numpy, samples[1:])
    optimizer, total = torch.optim.SGD(network.parameters(), lr=1), 0
    for batch in torch.from_numpy(order).split(64):
        losses = cross_entropy(network(features[batch]), swapped[batch].long(), reduction="none")
        loss = losses @ weights[batch]
        optimizer.zero_grad()
        (loss / 64).backward()
        optimizer.step()
        total += loss.item()
    assert mean_loss == pytest.approx(total / 150, rel=1e-5)
    for name, expected in parameters_of(network).items():
        np.testing.assert_allclose(trained[name], expected, atol=1e-6, err_msg=name)


def test_each_of_the_papers_indicators_has_its_own_embedding():
    space = verb_final_samples(30, SampleSettings(features="paper")).samples.space
    rows = [row for part in neural.embedding_rows(space) for row in range(part.start, part.stop)]
    assert len(space.features) == 18
    assert rows == list(range(sum(space.sizes[kind] for _, kind in space.features)))


@each_optimizer
def test_interrupted_training_ends_with_the_same_weights(tmp_path, settings):
    resumed, whole = resumed_and_whole(train, settings, verb_final_samples(60), tmp_path)
    assert resumed == whole


def test_divergence_is_an_error():
    with pytest.raises(PreorderError, match="diverged"):
        train(verb_final_samples(60), SGD.model_copy(update={"learning_rate": 1e12}))


def test_classes_group_words_that_share_contexts():
    training = verb_final_training(400)
    words = training.classes.vocabulary.words
    initials = np.array([word[0] for word in words])
    classes = training.classes.of(words)
    adjectives, nouns, verbs = (set(classes[initials == initial]) for initial in "anv")
    assert len(adjectives) == len(verbs) == 1
    assert not adjectives & nouns and not verbs & (adjectives | nouns)
