import re
from dataclasses import replace

import numpy as np
import pytest

from preorder.core.links import links_from_rows
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.reorder.crossings import count_crossings
from preorder.reorder.interface import Source
from preorder.reorder.rules import model as rules
from preorder.reorder.rules.training import train
from preorder.reorder.settings import RulesSettings
from preorder.reorder.siblings import make_projective
from tests.reorder.toy import random_heads, verb_final, verb_final_training

QUICK = RulesSettings(rounds=4, templates=40, proposals=200, min_helped=2)


def noise(count, seed=0, tags="ABC"):
    """Random trees and links, from which many rules of every shape are learnt."""
    random = np.random.default_rng(seed)
    heads = [np.int32(random_heads(random, length)) for length in random.integers(1, 14, count)]
    for tree in heads:
        make_projective(tree)
    columns = [
        Text.from_tokens([random.choice(list(names), len(tree)).tolist() for tree in heads])
        for names in (tags, "PQRS", "xyz")
    ]
    links = links_from_rows(random.integers(len(tree), size=(len(tree), 2)) for tree in heads)
    source = Source(columns[0], Trees(Ragged.from_rows(heads), *columns))
    return replace(verb_final_training(1), source=source, links=links)


def read_rules(path):
    """Each line of rules.txt as its parent's, node's and children's conditions, and its order."""
    for line in path.read_text().splitlines():
        if not line.startswith("#"):
            context = dict(re.findall(r"(parent|node)\((.*?)\)", line))
            places = [context.get("parent", ""), context.get("node", "")]
            places += re.findall(r"\[(.*?)\]", line)
            order = [int(number) - 1 for number in line.split("->")[1].split()]
            yield [set(place.split()) - {"*"} for place in places], order


def follow_rules(listed, heads, tags, fine_tags, labels):
    def traits(word, own_leaf=False):
        label = "HEAD" if own_leaf else labels[word]
        return {f"upos={tags[word]}", f"xpos={fine_tags[word]}", f"label={label}"}

    def ordered(node):
        children = [word for word, head in enumerate(heads) if node in (word, head)]
        context = [traits(heads[node]) if heads[node] >= 0 else set(), traits(node)]
        for conditions, order in listed:
            start = 0
            while len(window := children[start : start + len(order)]) == len(order):
                found = context + [traits(child, child == node) for child in window]
                if all(map(set.issubset, conditions, found, strict=True)):
                    children[start : start + len(order)] = [window[index] for index in order]
                    start += len(order) - 1
                start += 1
        return [
            word for child in children for word in ([node] if child == node else ordered(child))
        ]

    return ordered(heads.index(-1))


def test_rules_learn_a_verb_final_order(tmp_path):
    train(verb_final_training(300), QUICK).save(tmp_path / "rules")
    unseen, expected = verb_final(50, seed=1)
    assert rules.load(tmp_path / "rules").orders(unseen, threads=2).to_lists() == expected


def test_readable_list_says_what_the_model_does(tmp_path):
    train(noise(300), QUICK).save(tmp_path / "rules")
    listed = list(read_rules(tmp_path / "rules/rules.txt"))
    assert {len(order) for _, order in listed} == {2, 3, 4}
    unseen = noise(100, seed=1, tags="DCBA").source
    trees = unseen.parsed
    sentences = zip(trees.heads.to_lists(), trees.tags, trees.fine_tags, trees.labels, strict=True)
    expected = [follow_rules(listed, *sentence) for sentence in sentences]
    assert rules.load(tmp_path / "rules").orders(unseen).to_lists() == expected


def test_each_rule_has_the_effect_that_it_claims():
    training = noise(80)
    model = train(training, QUICK)

    def crossings(count):
        orders = replace(model, rules=model.rules[:count]).orders(training.source)
        rows = [range(row, row + 1) for row in range(orders.row_count)]
        return [count_crossings(training.links.take(row), orders.take(row))[0] for row in rows]

    savings = -np.diff([crossings(count) for count in range(21)], axis=0)
    for rule, saved in zip(model.rules[:20], savings, strict=True):
        effect = (saved.sum(), (saved > 0).sum(), (saved < 0).sum())
        assert (rule["saved"], rule["helped"], rule["hurt"]) == effect
    assert (model.rules["helped"] >= QUICK.help_ratio * model.rules["hurt"]).all()


def test_threads_do_not_change_the_bytes(tmp_path):
    settings = QUICK.model_copy(update={"sentences": 1100, "sample": 400})
    for threads in (1, 3):
        train(replace(noise(1200), threads=threads), settings).save(tmp_path / str(threads))
    assert (tmp_path / "1/preorder.json").read_text() == (tmp_path / "3/preorder.json").read_text()


@pytest.mark.parametrize("linked", [True, False])
def test_too_little_evidence_leaves_the_order_alone(tmp_path, linked):
    training = verb_final_training(1)
    if not linked:
        training = replace(training, links=links_from_rows([[]]))
    train(training, RulesSettings(rounds=2)).save(tmp_path / "rules")
    model, (unseen, _) = rules.load(tmp_path / "rules"), verb_final(5)
    assert model.orders(unseen).to_lists() == unseen.words.sentences.positions().to_lists()
    assert model.orders(unseen.take(range(0))).to_lists() == []
