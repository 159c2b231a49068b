"""Only what changed reruns, and all that changed does."""

import re
import shutil
from collections import Counter

import pytest
import yaml

from preorder.config.locations import PACKAGE, SHIPPED
from tests import toy_project
from tests.commands import snakemake

ENDING = {"summarize": 1, "report": 1, "all": 1}
FROM_TUNING = {"tune": 2, "bundle": 2, "translate_set": 2, "score": 2} | ENDING


@pytest.fixture
def project(built, tmp_path):
    return shutil.copytree(built, tmp_path / "project")


def reruns(project, settings=None, *arguments, **environment):
    """How many jobs of each rule a dry run plans."""
    if settings:
        toy_project.write_config(project, settings)
    plan = snakemake(project, "all", "-n", *arguments, **environment).stdout
    return dict(Counter(re.findall(r"^ *(?:local)?rule (\w+):$", plan, re.MULTILINE)))


def edited_package(tmp_path, module):
    """The environment in which a copy of the package, with one module changed, is the one run."""
    copy = shutil.copytree(PACKAGE, tmp_path / "code" / "preorder")
    shutil.copytree(SHIPPED / "workflow", copy / "workflow", dirs_exist_ok=True)
    with (copy / module).open("a") as source:
        source.write("EDITED = True\n")
    return {"PYTHONPATH": str(copy.parent)}


def test_comments_key_order_defaults_cores_and_memory_rerun_nothing(project):
    settings = dict(reversed((toy_project.config() | {"lm": {"order": 5}}).items()))
    (project / "config.yaml").write_text("# Note\n" + yaml.safe_dump(settings, sort_keys=False))
    assert reruns(project, None, "--cores", 1, "--set-resources", "tune:mem_mb=99") == {}


def test_new_language_model_order_reruns_no_parsing_or_alignment(project):
    settings = toy_project.config() | {"lm": {"order": 3}}
    assert reruns(project, settings) == {"train_lm": 1} | FROM_TUNING


def test_new_test_set_decodes_only_that_set(project):
    (project / "data/news.en").write_text("A new dog barks.\n")
    (project / "data/news.xx").write_text("Weno godo ga skrabo.\n")
    settings = toy_project.config()
    settings["pairs"]["en-xx"]["test"] = {"test": "data/test", "news": "data/news"}
    expected = {"read_set": 1, "reorder_set": 2, "translate_set": 2, "score": 2} | ENDING
    assert reruns(project, settings) == expected


def test_new_test_set_that_was_trained_on_is_removed_from_training(project):
    settings = toy_project.config()
    toy_project.write_corpus(project / "data/seen", 5, seed=0)
    settings["pairs"]["en-xx"]["test"] = {"test": "data/test", "seen": "data/seen"}
    planned = reruns(project, settings)
    assert {"prepare", "align", "extract", "train_lm"} <= planned.keys()
    assert not {"tokenize", "parse"} & planned.keys()


def test_new_pair_with_the_same_source_touches_no_other_and_parses_nothing(project):
    settings = toy_project.config()
    settings["pairs"]["en-yy"] = settings["pairs"]["en-xx"].copy()
    for file in project.glob("data/*.xx"):
        shutil.copy(file, file.with_suffix(".yy"))
    assert reruns(project, settings) == FROM_TUNING | {
        "tokenize": 1,
        "read_set": 2,
        "prepare": 1,
        "induce_classes": 1,
        "align": 3,
        "symmetrize": 4,
        "label_samples": 2,
        "train_preorderer": 2,
        "reorder_corpus": 2,
        "reorder_set": 4,
        "extract": 2,
        "train_lm": 1,
        "count_crossings": 2,
    }


def test_new_system_touches_no_other(project):
    settings = toy_project.config() | {"systems": ["baseline", "neural", "linear"]}
    twice = ("label_samples", "train_preorderer", "reorder_corpus", "align", "symmetrize")
    twice += ("reorder_set",)
    once = ("extract", "tune", "bundle", "translate_set", "score", "count_crossings")
    assert reruns(project, settings) == dict.fromkeys(twice, 2) | dict.fromkeys(once, 1) | ENDING


def test_new_stack_size_is_not_tuned_for(project):
    settings = toy_project.config()
    settings["decoding"]["stack_sizes"] = [50, 10]
    assert reruns(project, settings) == {"translate_set": 2, "score": 2} | ENDING


def test_edit_to_the_decoder_retrains_nothing(project, tmp_path):
    assert reruns(project, **edited_package(tmp_path, "decode/search.py")) == FROM_TUNING


def test_edit_to_a_back_end_reruns_the_systems_that_use_it(project, tmp_path):
    planned = reruns(project, **edited_package(tmp_path, "reorder/neural_training.py"))
    assert (planned["train_preorderer"], planned["extract"], planned["tune"]) == (2, 1, 1)
    assert not {"parse", "train_lm", "prepare"} & planned.keys()
