import pytest
import yaml

from preorder.config.loading import load_studies
from preorder.core.errors import PreorderError


def study(shared, own=""):
    text = f"{{train: train, dev: dev, {shared}, pairs: {{en-ja: {{{own}}}}}}}"
    return load_studies(yaml.safe_load(text), check_files=False)["en-ja"]


def test_a_variant_overrides_its_base_which_overrides_the_pair():
    systems = study(
        "lm: {order: 4, prune: [0, 1]}, decoding: {distortion_limits: {baseline: [10, 3]}},"
        "systems: {baseline: {phrases: {max_length: 5}}, a: {base: baseline, lm: {order: 3}},"
        " b: {base: a, decoding: {distortion_limits: 6}, ngrams: {models: [tuples]}}, neural: }"
    ).systems
    found = {
        name: (x.settings.lm.order, x.settings.phrases.max_length, x.limits, x.models)
        for name, x in systems.items()
    }
    assert found == {
        "baseline": (4, 5, (10, 3), ()),
        "a": (3, 5, (10, 3), ()),
        "b": (3, 5, (6,), ("tuples",)),
        "neural": (4, 7, (3,), ()),
    }
    assert systems["b"].settings.lm.prune == (0, 1)


def test_a_pairs_list_picks_among_shared_systems_and_its_mapping_adds_to_them():
    shared = "systems: {a: {base: neural, lm: {order: 3}}, b: {base: a}}"
    (only,) = study(shared, "systems: [b]").systems.values()
    assert (only.name, only.preorderer, only.settings.lm.order) == ("b", "neural", 3)
    assert list(study(shared, "systems: {2024: {base: b}}").systems) == ["a", "b", "2024"]


def test_the_papers_recipe_holds_whatever_the_pair_says_but_can_be_varied():
    systems = study(
        "preordering: {rounds: 3}, alignment: {program: eflomal}, neural: {epochs: 1},"
        "systems: {paper: {}, short: {base: paper, neural: {epochs: 2}}}"
    ).systems
    paper = systems["paper"].settings
    assert (paper.alignment.program, paper.alignment.model) == ("builtin", "fast_align")
    assert (paper.preordering.rounds, paper.preordering.first_diagonal) == (1, True)
    assert (paper.neural.samples.features, paper.neural.optimizer) == ("paper", "sgd")
    assert paper.tuning.optimizer == "plain-mert"
    assert (paper.neural.epochs, systems["short"].settings.neural.epochs) == (20, 2)
    assert systems["short"].limits == (3,)


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        ("{mine: {}}", "systems.mine: there is no system 'mine': .* or give it a `base`"),
        ("{a: {base: nueral}}", "systems.a: there is no base 'nueral'"),
        ("{a: {base: b}, b: {base: a}}", "go round in a circle: a, b, a"),
        ("{a: {base: n}, n: {output: x}}", "cannot be a `base`"),
        ("{a: {base: neural, lm: {ordr: 3}}}", r"systems.a.lm.ordr: .* Did you mean `order`"),
        ("{a: {bsae: neural}}", "give it a `base`"),
        (
            "{neural: {lm: {order: 0}}, b: {base: neural}}",
            r":\n  - systems.neural.lm.[^\n]*$",
        ),
        ("{neural: {cleaning: {max_length: 9}}}", "to vary it, add another pair"),
        ("{n: {output: x, lm: {order: 3}}}", "systems.n.lm: .* takes no settings"),
        ("{none: {base: neural}}", "rename it"),
        ("{a/b: {base: neural}}", "rename it"),
        ("[baseline, {a: {base: neural}}]", "a mapping with no `-`"),
        ("{a: neural}", "systems.a: it should be a valid dictionary"),
        ("[neural], decoding: {distortion_limits: {nueral: 3}}", "names 'nueral'"),
    ],
)
def test_a_mistake_in_a_system_is_named(systems, message):
    with pytest.raises(PreorderError, match=message):
        study(f"systems: {systems}")


def test_every_system_but_the_papers_guesses_unknown_words():
    systems = study("systems: [baseline, paper, ngram]").systems.values()
    assert [each.settings.unknown_words for each in systems] == ["guess", "copy", "guess"]
