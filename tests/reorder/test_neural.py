import numpy as np
import pytest
import torch

from preorder.reorder import neural
from preorder.reorder.neural_training import Network, train
from preorder.reorder.settings import NeuralSettings
from tests.reorder.toy import resumed_and_whole, verb_final, verb_final_samples, verb_final_training

QUICK = NeuralSettings(batch_size=32, epochs=3)


@pytest.mark.parametrize(
    "settings",
    [QUICK, NeuralSettings(optimizer="sgd", learning_rate=1, batch_size=64, epochs=8)],
    ids=["adam", "sgd"],
)
def test_network_learns_a_verb_final_order(tmp_path, settings):
    train(verb_final_samples(300), settings).save(tmp_path / "network")
    unseen, expected = verb_final(50, seed=1)
    assert neural.load(tmp_path / "network").orders(unseen, threads=2).to_lists() == expected


def test_compiled_network_equals_pytorch():
    samples = verb_final_samples(30).samples
    network = Network(samples.space, QUICK)
    parameters = {name: value.numpy() for name, value in network.state_dict().items()}
    stay, swap = network(torch.from_numpy(samples.features)).detach().numpy().T
    compiled = neural.SwapNetwork(samples.space, parameters).log_odds(samples.features)
    assert compiled == pytest.approx(swap - stay, abs=1e-5)


def test_interrupted_training_ends_with_the_same_weights(tmp_path):
    resumed, whole = resumed_and_whole(train, QUICK, verb_final_samples(60), tmp_path)
    assert resumed == whole


def test_classes_group_words_that_share_contexts():
    training = verb_final_training(400)
    words = training.classes.vocabulary.words
    initials = np.array([word[0] for word in words])
    classes = training.classes.of(words)
    adjectives, nouns, verbs = (set(classes[initials == initial]) for initial in "anv")
    assert len(adjectives) == len(verbs) == 1
    assert not adjectives & nouns and not verbs & (adjectives | nouns)
