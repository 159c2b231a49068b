"""A project of the first release builds with its own Snakefile and config."""

import csv
import shutil
from pathlib import Path
from statistics import fmean

import pytest

from preorder import Translator
from tests.commands import snakemake
from tests.workflow.planning import dry_run

HERE = Path(__file__).parent
ROW = ("pair", "system", "test", "distortion", "stack", "metric", "runs", "signature", "main")


@pytest.fixture
def project(released, tmp_path):
    shutil.copytree(released.with_name("data"), tmp_path / "data")
    for name in ("Snakefile", "config.yaml", "demo.yaml"):
        shutil.copy(HERE / name, tmp_path)
    return tmp_path


def table(file):
    with file.open() as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def mean_bleu(rows):
    return fmean(float(row["mean"]) for row in rows if row["metric"] == "bleu")


@pytest.mark.parametrize(("config", "models", "scores"), [("config", 11, 12), ("demo", 3, 3)])
def test_its_configs_plan_the_same_models_and_scores(project, config, models, scores):
    announced = dry_run(project, None, "--configfile", f"{config}.yaml")
    assert (announced["bundle"], announced["score"]) == (models, scores)


@pytest.mark.slow
def test_it_builds_over_its_old_results_and_gives_the_same_rows(released, project):
    model = shutil.copytree(released / "neural", project / "results/en-xx/neural/model")
    old_manifest = (model / "preorder.json").read_text()
    shutil.copy(HERE / "scores.tsv", project / "results")
    snakemake(project, "--cores", 2, "all")

    old, new = table(HERE / "scores.tsv"), table(project / "results/scores.tsv")
    assert list(new[0])[: len(old[0])] == list(old[0])
    assert [[row[key] for key in ROW] for row in new] == [[row[key] for key in ROW] for row in old]
    assert mean_bleu(new) > mean_bleu(old) - 5  # tuning on 20 sentences is unsteady
    assert (model / "preorder.json").read_text() != old_manifest
    for each in project.glob("results/*/*/model"):
        assert "godo" in Translator.load(each).translate(["The cat sees the dog."])[0]
    assert dry_run(project) == {}
