"""A study from one config: variants, the paper's recipe, another tool, and a pair with no test."""

import csv
import json
import shutil

import pytest

from preorder import Translator
from preorder.model.moses import export_model
from tests import toy_project
from tests.commands import preorder, snakemake
from tests.workflow.planning import ran

SYSTEMS = {
    "baseline": {},
    "paper": {},
    "bigram": {
        "base": "baseline",
        "lm": {"order": 2},
        "unknown_words": "guess",
        "evaluation": {"metrics": ["chrf"]},
    },
    "nmt": {"output": {"test": "nmt.xx"}},
}


@pytest.fixture(scope="module")
def study(built, tmp_path_factory):
    folder = shutil.copytree(built, tmp_path_factory.mktemp("study") / "project", symlinks=True)
    saved_on_windows = (folder / "data/test.xx").read_text() + "\n \n"
    (folder / "nmt.xx").write_text(saved_on_windows, encoding="utf-8-sig", newline="\r\n")
    settings = toy_project.config() | {"systems": SYSTEMS}
    corpora = {"train": "data/train", "dev": "data/dev", "source": "en", "target": "xx"}
    settings["pairs"]["untested"] = corpora | {"systems": ["baseline"]}
    toy_project.write_config(folder, settings)
    return folder, snakemake(folder, "--cores", 2, "all")


def main_scores(folder):
    with (folder / "results/scores.tsv").open() as table:
        rows = csv.DictReader(table, delimiter="\t")
        return {row["system"]: row for row in rows if row["main"] == "1"}


def test_all_systems_stand_in_one_table_and_in_the_report(study):
    folder, done = study
    scores = main_scores(folder)
    assert scores.keys() == SYSTEMS.keys()
    assert {row["metric"] for row in scores.values()} == {"bleu"}
    assert (scores["nmt"]["mean"], scores["nmt"]["p_value"]) == ("100.0000", "0.0010")
    assert scores["bigram"]["distortion"] == scores["baseline"]["distortion"] == "1"
    assert float(scores["paper"]["crossings"]) < float(scores["bigram"]["crossings"])
    assert all(row["p_value"] for name, row in scores.items() if name != "baseline")
    page = (folder / "results/report.html").read_text()
    assert all(f"</span>{name}\n" in page and f"\n{name} " in done.stdout for name in SYSTEMS)


def test_only_the_paper_needed_its_own_alignments_and_table(study):
    counts = ran(study[1])
    assert [counts[rule] for rule in ("align", "label_samples", "extract")] == [2, 1, 1]


def test_each_model_is_built_with_its_own_settings(study):
    folder = study[0] / "results/en-xx"
    assert "ngram 3=" not in preorder("show", folder / "bigram/model/lm").stdout
    record = json.loads((folder / "paper/model/preorder.json").read_text())["details"]
    settings = record["provenance"]["settings"]
    assert (settings["alignment"]["model"], settings["neural"]["epochs"]) == ("fast_align", 20)
    assert record["search"]["distortion_limit"] == 3


def test_a_model_that_guesses_copies_the_rest_and_is_exported_without_its_guesses(study, tmp_path):
    model = study[0] / "results/en-xx/bigram/model"
    ((best,),) = Translator.load(model).nbest(["The dog sees the wizard."])
    assert "wizard" in best.text
    assert best.features["guessed"] == [0, 0]
    export_model(model, tmp_path / "moses")
    assert "guessed" not in (tmp_path / "moses/moses.ini").read_text()


def test_a_pair_with_no_test_set_gets_its_model_and_its_place_in_the_report(study):
    translator = Translator.load(study[0] / "results/untested/baseline/model")
    assert "taco" in translator.translate(["The dog sees the cat."])[0]
    assert "There are no scores" in (study[0] / "results/report.html").read_text()
