"""What Snakemake makes of the jobs' names, on a project that has been built."""

import hashlib
import json
import os
import shutil

import pytest
import yaml

from preorder import Translator
from tests import toy_project
from tests.commands import snakemake
from tests.workflow.planning import ENDING, dry_run, from_tuning, ran

MODEL = "results/en-xx/baseline/model"


def provenance(project):
    return json.loads((project / MODEL / "preorder.json").read_text())["details"]["provenance"]


def test_a_copy_with_new_dates_paths_comments_cores_and_memory_reruns_nothing(project):
    settings = dict(reversed((toy_project.config() | {"lm": {"order": 5}}).items()))
    settings["pairs"]["en-xx"] |= {"train": "./data/train", "dev": f"{project}/data/dev"}
    (project / "config.yaml").write_text("# Note\n" + yaml.safe_dump(settings, sort_keys=False))
    for path in (*project.glob("data/*"), *project.glob("work/steps/tokenize/**/.snakemake*")):
        os.utime(path, (2e9, 2e9))
    assert dry_run(project, None, "--cores", 1, "--set-resources", "tune:mem_mb=99") == {}


def test_snakemakes_own_records_are_not_needed(project):
    shutil.rmtree(project / ".snakemake")
    assert dry_run(project) == {}
    settings = toy_project.config() | {"lm": {"order": 3}}
    assert dry_run(project, settings) == {"train_lm": 1} | from_tuning(2)


def test_results_stay_current_without_the_work_folder(project):
    shutil.rmtree(project / "work")
    assert dry_run(project) == {}


def test_a_new_test_sets_check_holds_up_no_finished_step(project):
    (project / "data/news.en").write_text("A new dog barks.\n")
    (project / "data/news.xx").write_text("Weno godo ga skrabo.\n")
    settings = toy_project.config()
    settings["pairs"]["en-xx"]["test"] = {"test": "data/test", "news": "data/news"}
    testing = dict.fromkeys(("reorder_set", "translate_set", "publish_translations", "score"), 2)
    assert dry_run(project, settings) == {"check_corpus": 1, "read_set": 1} | testing | ENDING


def test_what_reads_a_forced_step_runs_too(project):
    assert dry_run(project, None, "--forcerun", "train_lm") == {"train_lm": 1} | from_tuning(2)


def test_a_result_that_was_deleted_or_edited_is_written_again(project):
    (project / MODEL / "lm/preorder.json").unlink()
    (project / "results/scores.tsv").write_text("edited")
    (project / "results/tables/notes.txt").write_text("mine")
    assert dry_run(project) == {"bundle": 1} | ENDING


@pytest.mark.slow
def test_older_dated_data_is_trained_on_and_recorded_and_can_be_put_back(project, built):
    file = project / "data/train.xx"
    file.write_text(file.read_text().replace("godo", "wano").replace("Godo", "Wano"))
    os.utime(file, (1000, 1000))
    announced = dry_run(project, None, "--until", MODEL)
    done = snakemake(project, "--cores", 2, f"./{MODEL}/")
    assert ran(done) == announced
    assert "wano" in Translator.load(project / MODEL).translate(["The cat sees the dog."])[0]
    recorded = {entry["name"]: entry["sha256"] for entry in provenance(project)["inputs"]}
    assert recorded["train.xx"] == hashlib.sha256(file.read_bytes()).hexdigest()
    assert "bleu" not in done.stdout  # the scores in results/ are the old corpus's

    shutil.copy2(built / "data/train.xx", file)
    assert ran(snakemake(project, "--cores", 2, "all")) == {"bundle": 1}
    assert provenance(project) == provenance(built)

    (project / "work/notes.txt").write_text("mine")
    assert "Removed" in snakemake(project, "--cores", 1, "clean").stdout
    for kept in ("work/steps/*/*", "work/logs/*/*", "work/texts/*/*", "results/.receipts/*/*"):
        names = ({path.name for path in root.glob(kept)} for root in (project, built))
        assert next(names) == next(names)
    assert (project / "work/notes.txt").exists()
    assert dry_run(project) == {}
