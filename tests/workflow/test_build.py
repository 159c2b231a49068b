import csv
import shutil

import pytest
import sacrebleu

from tests import toy_project
from tests.commands import snakemake


def scores(project):
    with (project / "results/scores.tsv").open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


def test_preordering_beats_the_baseline_and_the_run_says_so(built):
    bleu = {row["system"]: row for row in scores(built) if row["metric"] == "bleu"}
    assert float(bleu["neural"]["mean"]) > max(90, float(bleu["baseline"]["mean"]) + 10)
    assert float(bleu["neural"]["crossings"]) < float(bleu["baseline"]["crossings"]) / 4
    assert f"{float(bleu['neural']['mean']):.2f}" in (built / "printed.txt").read_text()


def test_scores_are_sacrebleus_on_the_untouched_references(built):
    row = next(
        row for row in scores(built) if (row["system"], row["metric"]) == ("baseline", "bleu")
    )
    assert list(row)[:8] == [
        "pair",
        "system",
        "test",
        "distortion",
        "stack",
        "metric",
        "mean",
        "std",
    ]
    (output,) = built.glob("results/en-xx/baseline/translations/test/*/translation.txt")
    references = (built / "data/test.xx").read_text().splitlines()
    expected = sacrebleu.corpus_bleu(output.read_text().splitlines(), [references]).score
    assert float(row["mean"]) == pytest.approx(expected, abs=0.006)


def test_preordered_corpus_is_a_target_of_its_own(built, tmp_path):
    project = shutil.copytree(built, tmp_path / "project")
    snakemake(project, "--cores", 2, "results/en-xx/neural/corpus")
    folder = project / "results/en-xx/neural/corpus"
    files = (
        (folder / f"{name}.txt").read_text().splitlines() for name in ("source", "target", "links")
    )
    verbs_linked = 0
    for source, target, links in zip(*files, strict=True):
        for i, j in (map(int, link.split("-")) for link in links.split()):
            if (word := source.split()[i]) in toy_project.VERBS:
                verbs_linked += target.split()[j] == toy_project.foreign(word)
    assert verbs_linked > 650  # of 700 sentences


def test_unequal_line_counts_are_refused_before_any_work(tmp_path):
    project = toy_project.create(tmp_path)
    with (project / "data/train.xx").open("a") as target:
        target.write("One more.\n")
    done = snakemake(project, "--cores", 2, "all", check=False)
    assert done.returncode != 0
    assert "data/train.en has 700 lines and data/train.xx has 701" in done.stderr
    assert "Traceback" not in done.stderr
    assert not (project / "work/texts").exists()
    assert not any(project.glob(".snakemake/locks/*"))


def test_a_failed_step_is_explained_last_and_leaves_no_output(tmp_path):
    project = toy_project.create(tmp_path)
    (project / "lm.arpa").write_text("\\data\\\nngram 1=2\n\n\\1-grams:\nlikely word\n")
    toy_project.write_config(project, toy_project.config() | {"lm": {"arpa": "lm.arpa"}})
    done = snakemake(project, "--cores", 2, "work/en-xx/lm", check=False)
    assert "preorder: lm.arpa, line 5" in done.stderr[-600:]
    assert not (project / "work/en-xx/lm").exists()


def test_another_config_file_replaces_the_projects_own(tmp_path):
    project = toy_project.create(tmp_path)
    settings = toy_project.config()
    settings["pairs"] = {"other": settings["pairs"]["en-xx"] | {"source": "en", "target": "xx"}}
    (project / "elsewhere").mkdir()
    toy_project.write_config(project / "elsewhere", settings)
    plan = snakemake(project, "-n", "all", "--configfile", "elsewhere/config.yaml").stdout
    assert "results/other/" in plan
    assert "en-xx" not in plan


def test_snakemakes_linter_is_content(tmp_path):
    done = snakemake(toy_project.create(tmp_path), "--lint")
    assert "good condition" in done.stdout + done.stderr
