import pytest
import yaml

from preorder.config.loading import load_studies
from preorder.config.locations import SHIPPED
from preorder.config.reference import reference_page
from preorder.core.errors import PreorderError

CORPORA = "train: train, dev: dev"


def pairs(text, check_files=False):
    return {name: x.pair for name, x in load_studies(yaml.safe_load(text), check_files).items()}


def test_a_pairs_own_settings_override_shared_ones_key_by_key():
    loaded = pairs(
        f"{{lm: {{order: 3, prune: [0, 1]}}, {CORPORA},"
        " pairs: {en-ja: , en-pt-BR: {lm: {order: 4}, dev: {holdout: 9}}}}"
    )
    assert (loaded["en-ja"].lm.order, loaded["en-ja"].dev.path) == (3, "dev")
    own = loaded["en-pt-BR"]
    assert (own.target, own.lm.order, own.lm.prune, own.dev.holdout) == ("pt-BR", 4, (0, 1), 9)


def test_what_yaml_misreads_stays_text():
    (pair,) = pairs(
        f"pairs: {{a: {{source: en, target: no, {CORPORA}, test: {{2014: x}}}}}}"
    ).values()
    assert (pair.target, list(pair.test)) == ("no", ["2014"])


@pytest.mark.parametrize(
    ("test", "names"),
    [
        ("stem", ["test"]),
        ("{holdout: 5}", ["test"]),
        ("{in: a, mixed: {path: b}}", ["in", "mixed"]),
    ],
)
def test_one_test_set_or_several(test, names):
    assert list(pairs(f"pairs: {{en-ja: {{{CORPORA}, test: {test}}}}}")["en-ja"].test) == names


def test_all_mistakes_are_listed_at_once_with_their_fixes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(PreorderError) as refusal:
        pairs(
            f"""
            tunning: {{runs: 2}}
            pairs:
              de-en: {{{CORPORA}, lm: {{ordr: 3}}, parser: {{model: compact}}, systems: [neural]}}
              en-ja: {{{CORPORA}, systems: [nueral], tuning: {{runs: 0}}}}
              mine: {{dev: dev}}
            """,
            check_files=True,
        )
    message = str(refusal.value)
    assert message.count("tunning: there is no such setting. Did you mean `tuning`?") == 1
    for expected in (
        "pairs.de-en.lm.ordr: there is no such setting. Did you mean `order`?",
        "pairs.de-en: train.de does not exist",
        "pairs.de-en: parser.model: compact parses 'en', not 'de'",
        "pairs.en-ja.systems.nueral: there is no system 'nueral': choose from baseline",
        "pairs.en-ja.tuning.runs: it should be greater than or equal to 1, not 0",
        "pairs.mine.source: give this language's code",
        "pairs.mine.train: give a corpus",
    ):
        assert expected in message


@pytest.mark.parametrize(
    "file", [SHIPPED / "config.yaml", *sorted(SHIPPED.glob("experiments/*.yaml"))]
)
def test_shipped_configs_are_valid(file):
    assert pairs(file.read_text())


def test_reference_page_is_current():
    """Make it again with `python -m preorder.config.reference > docs/config.md`."""
    assert (SHIPPED / "docs/config.md").read_text() == reference_page()


def test_conda_environment_has_the_pinned_versions():
    *_, pip = yaml.safe_load((SHIPPED / "envs/preorder.yaml").read_text())["dependencies"]
    assert set(pip["pip"]) < set((SHIPPED / "envs/requirements.txt").read_text().splitlines())


def test_a_repeated_key_is_refused_with_its_lines(tmp_path):
    file = tmp_path / "config.yaml"
    file.write_text(f"pairs:\n  en-ja: {{{CORPORA}}}\n  en-ja: {{{CORPORA}}}\n")
    with pytest.raises(PreorderError, match="line 3: `en-ja` is on line 2 too"):
        load_studies(yaml.safe_load(file.read_text()), check_files=False, origins=[file])
