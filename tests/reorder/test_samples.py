from dataclasses import replace

import numpy as np
import pytest

from preorder.core.errors import PreorderError
from preorder.core.links import links_from_rows, save_links
from preorder.reorder.crossings import held_out_rows
from preorder.reorder.registry import load_preorderer
from preorder.reorder.settings import SampleSettings
from preorder.reorder.swap.labelling import label_pairs
from preorder.reorder.swap.samples import Samples
from preorder.stages import label_samples, train_preorderer
from tests.reorder.toy import verb_final, verb_final_training


def stored(training, folder):
    """The steps' options for a corpus."""
    training.source.words.save(folder / "source")
    training.source.trees.save(folder / "trees", training.source.words)
    training.classes.save(folder / "classes")
    save_links(folder / "links", training.links)
    return {name: folder / name for name in ("source", "links", "classes", "trees")}


@pytest.mark.parametrize("name", ["linear", "neural"])
def test_a_preorderer_learns_from_stored_samples_alone(tmp_path, name):
    label_samples.run(**stored(verb_final_training(1000), tmp_path), output=tmp_path / "samples")
    train_preorderer.run(name, samples=tmp_path / "samples", output=tmp_path / "model")
    unseen, expected = verb_final(50, seed=1)
    assert load_preorderer(name, tmp_path / "model").orders(unseen).to_lists() == expected


def test_held_out_pairs_are_not_labelled(tmp_path):
    training = verb_final_training(100)
    orders = [list(range(length)) for length in training.source.words.sentences.lengths]
    for row in held_out_rows(100):
        orders[row].reverse()
    training = replace(training, links=links_from_rows(map(enumerate, orders)))
    label_samples.run(**stored(training, tmp_path), output=tmp_path / "samples")
    assert label_pairs(training, SampleSettings()).swapped.any()
    assert not Samples.load(tmp_path / "samples").swapped.any()


def test_threads_do_not_change_the_samples():
    training = verb_final_training(1100)
    one, three = (label_pairs(replace(training, threads=n), SampleSettings()) for n in (1, 3))
    assert all(map(np.array_equal, one[1:], three[1:], strict=True))


def test_rules_need_no_classes(tmp_path):
    files = stored(verb_final_training(300), tmp_path) | {"classes": None}
    train_preorderer.run("rules", **files, output=tmp_path / "model", settings='{"rounds": 1}')
    assert " -> " in (tmp_path / "model/rules.txt").read_text()


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("neural", "", "from --samples alone"),
        ("linear", "samples source", "from --samples alone"),
        ("rules", "source links", "--source, --links, --trees"),
        ("contextual", "source links", "--source, --links, --classes"),
        ("contextual", "source links classes samples", "not from --samples"),
    ],
)
def test_wrong_inputs_are_refused_by_name(tmp_path, name, given, message):
    with pytest.raises(PreorderError, match=message):
        train_preorderer.run(name, **dict.fromkeys(given.split(), tmp_path), output=tmp_path / "x")
