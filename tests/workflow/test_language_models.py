"""Further language models and class models, added in the config alone."""

import json
import shutil

import pytest

from preorder import PreorderError, Translator
from preorder.lm.model import LanguageModel
from tests import toy_project
from tests.commands import preorder, snakemake
from tests.workflow.planning import ran

FURTHER = {
    "news": {"text": "data/news.xx", "order": 2},
    "few": {"classes": 4, "order": 4},
    "many": {"classes": 12, "order": 3, "rescore": True},
}


@pytest.fixture(scope="module")
def richer(built, tmp_path_factory):
    folder = shutil.copytree(built, tmp_path_factory.mktemp("richer") / "project", symlinks=True)
    toy_project.write_corpus(folder / "data/news", 200, seed=9)
    systems = {"richer": {"base": "baseline", "language_models": FURTHER}}
    toy_project.write_config(folder, toy_project.config() | {"systems": systems})
    return folder / "results/en-xx/richer/model", ran(snakemake(folder, "--cores", 2, "all"))


def test_only_the_new_models_are_trained(richer):
    counts = richer[1]
    assert (counts["train_lm"], counts["train_target_tags"]) == (1, 2)
    assert not {"align", "extract"} & counts.keys()


def test_each_scores_translations_under_its_name(richer):
    (found,) = Translator.load(richer[0]).nbest(["The old dog sees the cat."], 3)
    assert "godo" in found[0].text
    assert all(found[0].features[name][0] < 0 for name in FURTHER)
    assert len({found[0].features[name][0] for name in [*FURTHER, "language_model"]}) == 4
    assert found[0].score >= found[1].score >= found[2].score


def test_corpora_and_monolingual_files_are_weighted_by_the_dev_set(project):
    toy_project.write_corpus(project / "data/more", 100, seed=9)
    (project / "data/other.xx").write_text("".join(f"Zu {n} qa.\n" for n in "abcdefg"))
    config = toy_project.config() | {"ngrams": {"models": {"baseline": ["target_tags"]}}}
    config["pairs"]["en-xx"] |= {
        "train": ["data/train", "data/more"],
        "monolingual": "data/other.xx",
    }
    toy_project.write_config(project, config | {"systems": ["baseline"]})
    snakemake(project, "--cores", 2, "results/en-xx/baseline/model")
    model = project / "results/en-xx/baseline/model"
    *corpora, other = LanguageModel.load(model / "lm").weights
    assert min(corpora) > other > 0
    assert len(LanguageModel.load(model / "target_tags/lm").weights) == 2
    assert "godo" in Translator.load(model).translate(["The old dog sees the cat."])[0]


def test_export_names_the_features_that_moses_would_lose(richer, tmp_path):
    done = preorder("export-moses", richer[0], tmp_path / "moses", check=False)
    assert done.returncode == 1
    assert all(name in done.stderr for name in FURTHER)


def test_a_misspelt_weight_is_refused_on_loading(richer, tmp_path):
    manifest = shutil.copytree(richer[0], tmp_path / "model") / "preorder.json"
    stored = json.loads(manifest.read_text())
    for weights in stored["details"]["weights"].values():
        weights["nwes"] = weights.pop("news")
    manifest.write_text(json.dumps(stored))
    with pytest.raises(PreorderError, match="Did you mean `news`"):
        Translator.load(manifest.parent)
