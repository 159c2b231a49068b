"""Systems with graphs and tuples, from a config to a model that can be moved."""

import csv
import shutil

import pytest

from preorder import Translator
from preorder.explain.explanation import explain
from tests import toy_project
from tests.commands import preorder, snakemake

SYSTEMS = ["ngram", "ngram-graph-pos", "neural-lattice"]


@pytest.fixture(scope="module")
def project(built, tmp_path_factory):
    folder = shutil.copytree(built, tmp_path_factory.mktemp("graphs") / "project", symlinks=True)
    settings = {"systems": SYSTEMS, "patterns": {"max_length": 9, "min_share": 0.1}}
    toy_project.write_config(folder, toy_project.config() | settings)
    snakemake(folder, "--cores", 2, "all")
    return folder


def rows(path):
    with path.open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


def test_graphs_undo_what_monotone_tuples_cannot(project):
    scores = rows(project / "results/scores.tsv")
    bleu = {row["system"]: float(row["mean"]) for row in scores if row["metric"] == "bleu"}
    assert bleu["ngram-graph-pos"] > bleu["ngram"] + 5
    assert bleu["neural-lattice"] > 90
    speeds = {
        row["system"]: row["hypotheses_per_word"] for row in rows(project / "results/speed.tsv")
    }
    assert 0 < float(speeds["ngram"]) < float(speeds["ngram-graph-pos"])


def test_each_patterns_uses_are_counted(project):
    (path,) = project.glob("results/en-xx/ngram-graph-pos/translations/test/*/patterns.tsv")
    uses = [(int(row["taken"]), int(row["offered"])) for row in rows(path)]
    assert all(taken <= offered for taken, offered in uses)
    assert 20 <= sum(taken for taken, _ in uses) < sum(offered for _, offered in uses)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_moved_model_translates_as_the_workflow_did(project, system, tmp_path):
    model = shutil.copytree(project / f"results/en-xx/{system}/model", tmp_path / "model")
    (output,) = project.glob(f"results/en-xx/{system}/translations/test/*/translation.txt")
    translator, lines = Translator.load(model), (project / "data/test.en").read_text().splitlines()
    assert translator.translate(["", *lines]) == ["", *output.read_text().splitlines()]
    assert translator.translate([""]) == [""]
    best = translator.nbest(lines[:1], 2)[0][0]
    assert best.text == translator.translate(lines[:1])[0]
    assert ("path" in best.features) == (system != "ngram")


def test_an_explanation_shows_the_path_that_was_taken(project):
    translator = Translator.load(project / "results/en-xx/ngram-graph-pos/model")
    lines = (project / "data/test.en").read_text().splitlines()
    explained = [one for line in lines[:10] for one in explain(translator, line).sentences]
    assert all(sorted(one.order) == list(range(len(one.source))) for one in explained)
    assert any(one.order != sorted(one.order) for one in explained)


def test_what_a_graph_cannot_do_is_refused(project, tmp_path):
    model = project / "results/en-xx/neural-lattice/model"
    done = preorder("translate", model, "--distortion-limit", 3, check=False)
    assert "distortion limit 0 only" in done.stderr
    done = preorder("export-moses", model, tmp_path / "moses", check=False)
    assert "which Moses's formats lack" in done.stderr
