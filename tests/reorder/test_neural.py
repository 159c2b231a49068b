import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy, linear

from preorder.core.errors import PreorderError
from preorder.reorder.settings import NeuralSettings, SampleSettings
from preorder.reorder.swap import neural
from preorder.reorder.swap.neural_training import Descent, train
from tests.reorder.toy import resumed_and_whole, verb_final, verb_final_samples, verb_final_training

QUICK = NeuralSettings(batch_size=32, epochs=3)
SGD = NeuralSettings(optimizer="sgd", learning_rate=1, batch_size=64, epochs=8)
each_optimizer = pytest.mark.parametrize("settings", [QUICK, SGD], ids=["adam", "sgd"])
each_feature_set = pytest.mark.parametrize(
    "sampling", [SampleSettings(), SampleSettings(features="paper")], ids=["extended", "paper"]
)


def pytorch_scores(space, parameters, features):
    first_rows = torch.tensor([part.start for part in neural.embedding_rows(space)])
    states = parameters["embedding.weight"][torch.from_numpy(features) + first_rows].flatten(1)
    for layer in ("first", "second", "output"):
        states = linear(states, parameters[f"{layer}.weight"], parameters[f"{layer}.bias"])
        states = states if layer == "output" else states.relu()
    return states


def as_tensors(parameters):
    return {name: torch.tensor(array, requires_grad=True) for name, array in parameters.items()}


@each_optimizer
@each_feature_set
def test_network_learns_a_verb_final_order(tmp_path, settings, sampling):
    train(verb_final_samples(300, sampling), settings).save(tmp_path / "network")
    unseen, expected = verb_final(50, seed=1)
    assert neural.load(tmp_path / "network").orders(unseen, threads=2).to_lists() == expected


@each_feature_set
def test_compiled_network_equals_pytorch(sampling):
    samples = verb_final_samples(30, sampling).samples
    descent = Descent(samples, QUICK)
    parameters = descent.parameters(descent.start())
    scores = pytorch_scores(samples.space, as_tensors(parameters), samples.features)
    stay, swap = scores.detach().numpy().T
    compiled = neural.SwapNetwork(samples.space, parameters).log_odds(samples.features)
    assert compiled == pytest.approx(swap - stay, abs=1e-5)


@each_optimizer
@each_feature_set
@pytest.mark.parametrize("sizes", [{}, {"embedding": 1, "hidden": (1, 1)}], ids=["usual", "least"])
def test_compiled_descent_equals_pytorch(settings, sampling, sizes):
    samples = verb_final_samples(30, sampling).samples
    count = len(samples.swapped)
    size = count // 3 + 2  # so that the last of three batches is short
    settings = settings.model_copy(update=sizes | {"epochs": 2, "batch_size": size})
    descent = Descent(samples, settings)
    state = descent.start()
    expected = as_tensors(descent.parameters(state))
    if settings.optimizer == "adam":
        optimizer = torch.optim.Adam(expected.values(), settings.learning_rate)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, total_iters=6)
    else:
        optimizer = torch.optim.SGD(expected.values(), settings.learning_rate)
        schedule = torch.optim.lr_scheduler.ConstantLR(optimizer, 1)

    for epoch in range(2):
        state, total = descent.run_epoch(epoch, state), 0
        for batch in np.split(descent.order(epoch), [size, 2 * size]):
            scores = pytorch_scores(samples.space, expected, samples.features[batch])
            losses = cross_entropy(
                scores, torch.tensor(samples.swapped[batch]).long(), reduction="none"
            )
            loss = losses @ torch.tensor(samples.weights[batch])
            optimizer.zero_grad()
            (loss / size).backward()
            optimizer.step()
            schedule.step()
            total += loss.item()
        assert state["loss"] == pytest.approx(total / count, rel=1e-4)
    for name, found in descent.parameters(state).items():
        np.testing.assert_allclose(found, expected[name].detach(), atol=3e-5, err_msg=name)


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
