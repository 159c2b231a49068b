"""The joint model against slow definitions and against PyTorch, and what it learns."""

import random

import numpy as np
import pytest
import torch

from preorder.classes.features import WordFeatures
from preorder.classes.induction import induce_classes
from preorder.classes.settings import ClassSettings
from preorder.core.checkpoints import checkpoints
from preorder.core.links import links_from_rows
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.decode.decoder import Decoder
from preorder.decode.joint import JointRescorer
from preorder.decode.log_linear import LogLinearModel
from preorder.decode.settings import SearchSettings
from preorder.joint import training
from preorder.joint.events import EDGE, Linked, distinct
from preorder.joint.examples import Corpus, first_links
from preorder.joint.model import JointModel, Translations
from preorder.joint.network import Network
from preorder.joint.settings import JointSettings
from preorder.joint.words import row_count
from preorder.networks.weights import pack, unpack
from tests.decode.random_systems import random_system, random_weights, translate

SMALL = JointSettings(embedding=16, hidden=24, max_epochs=3, batch_tokens=40, learning_rate=0.01)
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
NOUNS = [f"noun{number}" for number in range(8)]


def pair(chance):
    """The verb goes last, `the` has no translation, and `bank` follows the first word."""
    topic, nouns = chance.choice(["river", "money"]), chance.sample(NOUNS, chance.randint(1, 3))
    source = [topic, "sees", "the", *nouns, "bank"]
    slots = [1, *range(4, len(source) + 1), 0, 2]
    return (
        source,
        [f"{topic}-x", *(f"{x}-x" for x in nouns), f"bank-{topic}", "wo", "sees-x"],
        slots,
    )


@pytest.fixture(scope="module")
def corpus():
    chance = random.Random(0)
    sources, targets, slots = zip(*(pair(chance) for _ in range(600)), strict=True)
    texts = Text.from_tokens(sources), Text.from_tokens(targets)
    features = (WordFeatures.of(x, induce_classes(x, ClassSettings(count=3)), 50, 1) for x in texts)
    return Corpus(*texts, Ragged.from_rows(slots), tuple(features))


@pytest.fixture(scope="module")
def trained(corpus):
    return training.train(corpus, SMALL)


def linked(source, translations):
    words = Text.from_tokens(words for words, _ in translations)
    rows = words.sentences.with_values(words.sentences.values + 1)
    slots = np.array([slot for _, own in translations for slot in own], np.int32)
    only = np.zeros(len(translations), np.int32), np.array([len(source)])
    return Translations(words.vocabulary.words, Linked(rows, slots, *only))


def scores(model, source, translations):
    return model.scores(model.encode(Text.from_tokens([source]))[0], linked(source, translations))


def random_translations(chance, length, count):
    sizes = [chance.randint(0, 7) for _ in range(count)]
    return [(chance.choices("abc", k=n), chance.choices(range(length + 1), k=n)) for n in sizes]


@pytest.mark.parametrize("backward", [False, True])
def test_events_are_as_defined_and_alike_ones_are_found(backward):
    translations = linked("xyz", random_translations(random.Random(1), 3, 60)).linked
    expected = []
    for words, slots in zip(
        translations.words.to_lists(),
        translations.words.with_values(translations.slots).to_lists(),
        strict=True,
    ):
        steps = [*list(zip(words, slots, strict=True))[:: -1 if backward else 1], (EDGE, 4)]
        for at, (word, slot) in enumerate(steps):
            earlier = steps[:at][::-1]
            history = [*(word for word, _ in earlier), EDGE, EDGE, EDGE][:3]
            last = next((slot for _, slot in earlier if slot), 0)
            before = next((slot for _, slot in earlier if slot not in (0, last)), 0)
            expected.append((word, slot, *history, last, before))
    events = translations.events(backward).values
    found = np.column_stack([events[x] for x in ("word", "slot", "history", "last", "before")])
    assert list(map(tuple, found.tolist())) == expected
    for key, columns in (("key", found), ("context_key", found[:, 2:])):
        places, numbers = distinct(events[key])
        assert len(places) == len(np.unique(columns, axis=0))
        assert np.array_equal(columns[places][numbers], columns)


def test_a_word_takes_the_link_that_the_decoder_reads_first():
    source, target = Ragged.from_rows([[0, 0], [0, 0, 0]]), Ragged.from_rows([[0], [0, 0, 0]])
    links = links_from_rows([[(0, 0), (1, 0)], [(0, 0), (1, 0), (1, 2), (2, 2)]])
    orders = Ragged.from_rows([[1, 0], [2, 0, 1]])
    assert first_links(source, target, links, None).to_lists() == [[1], [1, 0, 2]]
    assert first_links(source, target, links, orders).to_lists() == [[2], [1, 0, 3]]


def test_scores_equal_pytorch(corpus):
    torch.manual_seed(0)
    network = Network(tuple(map(row_count, corpus.word_features)), SMALL).requires_grad_(False)
    weights = unpack(*pack({name: 2 * x.numpy() for name, x in network.state_dict().items()}))
    network.load_state_dict({name: torch.tensor(x) for name, x in weights.items()})
    model = JointModel.of(corpus.word_features, corpus.priors, weights)
    for row, (source, target) in enumerate(
        zip(corpus.source, corpus.target.take(range(8)), strict=False)
    ):
        arrays = corpus.examples(np.array([row]), 0, np.random.default_rng(0))
        batch = training.as_tensors(*arrays, torch.device("cpu"))
        states, words = (
            network.encode(batch.source_features),
            network.embeddings[1](batch.target_features),
        )
        expected = np.array([0, 0, -network.losses(batch)[2]])
        for direction, events in zip(network.directions, batch.directions, strict=True):
            jumps, vectors = direction(states, words, events, batch.lengths)
            logits = (vectors * words[events.word]).sum(1) + batch.priors[events.word]
            expected[:2] += logits[:-1].sum() / 2, jumps.sum() / 2
        (found,) = scores(model, source, [(target, corpus.slots.row(row))])
        assert found == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("gpu", [False, pytest.param(True, marks=needs_gpu)])
def test_it_prefers_the_right_sense_order_and_coverage(corpus, trained, gpu):
    trained = training.train(corpus, SMALL, gpu) if gpu else trained
    source = ["money", "sees", "the", "noun1", "noun2", "bank"]
    right = ["money-x", "noun1-x", "noun2-x", "bank-money", "wo", "sees-x"], [1, 4, 5, 6, 0, 2]
    sense = [word.replace("bank-money", "bank-river") for word in right[0]], right[1]
    order = tuple([side[0], side[-1], *side[1:-1]] for side in right)
    dropped = tuple(side[:1] + side[2:] for side in right)
    best, *others = scores(trained, source, [right, sense, order, dropped])
    assert np.diag(best - others).min() > 2
    assert best == pytest.approx(0, abs=2)  # so the words' scores are near to log probabilities


def test_a_score_depends_on_no_other_sentence_or_translation(trained, tmp_path):
    chance = random.Random(2)
    sources = [["Unseen"], *(pair(chance)[0] for _ in range(5)), NOUNS * 12]
    trained.save(tmp_path / "joint")
    loaded = JointModel.load(tmp_path / "joint")
    for source, states in zip(sources, loaded.encode(Text.from_tokens(sources)), strict=True):
        translations = random_translations(chance, len(source), 12)
        alone = [scores(trained, source, [each])[0] for each in translations]
        assert np.array_equal(loaded.scores(states, linked(source, translations)), alone)


def test_the_decoder_ranks_its_lists_by_it(trained, tmp_path, monkeypatch):
    monkeypatch.setattr("preorder.decode.joint._AT_ONCE", 7)
    draw = np.random.default_rng(0)
    _, table, lm = random_system(draw, tmp_path, "none")
    model = LogLinearModel(table, lm, rescorers=[JointRescorer(trained)])
    decoder = Decoder(model, random_weights(draw, model) | {"joint": [1] * 4}, SearchSettings())
    source = ["a", "noun1", "b", "c"]  # the noun is copied, and the table has no links
    found = translate(decoder, source, nbest=20)
    assert len(found) == 20
    for words, values in found:
        (expected,) = scores(trained, source, [(words, [2 * (x == "noun1") for x in words])])
        assert model.features.named(values)["joint"] == [*expected, len(words)]
    totals = [values @ decoder.weights for _, values in found]
    assert totals == sorted(totals, reverse=True)


def test_killed_training_resumes_to_the_same_bytes(corpus, tmp_path):
    settings = SMALL.model_copy(update={"batch_tokens": 400})
    training.train(corpus, settings).save(tmp_path / "whole")

    def killed(name, step):
        if name == "epoch-3":
            raise KeyboardInterrupt
        return resume(name, step)

    with pytest.raises(KeyboardInterrupt), checkpoints(tmp_path / "resumed", []) as resume:
        training.train(corpus, settings, resume=killed)
    with checkpoints(tmp_path / "resumed", []) as resume:
        training.train(corpus, settings, resume=resume).save(tmp_path / "resumed")
    assert len({(tmp_path / x / "preorder.json").read_text() for x in ("whole", "resumed")}) == 1
