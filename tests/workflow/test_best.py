"""`best`, from a config to a model that can be moved."""

import json
import shutil

import pytest

from preorder import Translator
from preorder.core.text import Text
from preorder.explain.explanation import explain
from preorder.reorder.teacher.judgements import Judgements
from tests import toy_encoder, toy_project
from tests.commands import snakemake

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("best")]

MODEL = "results/en-xx/best/model"


def build(folder, cores):
    toy_project.create(folder)
    toy_encoder.bert(folder / "encoder", [*toy_project.NOUNS, *toy_project.VERBS, "the"])
    toy_project.write_corpus(folder / "data/more", 200, seed=9)
    small = {
        "encoder": {"model": "encoder", "text": "data/more.en", "student": {"hidden": 32}},
        "joint": {"embedding": 32, "hidden": 48},
        "preordering": {"rounds": 1},
    }
    systems = {"systems": {"best": small, "plain": {"base": "best", "joint": {"rescore": False}}}}
    toy_project.write_config(folder, toy_project.config() | systems)
    snakemake(folder, "--cores", cores, "all")
    return folder


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return build(tmp_path_factory.mktemp("best") / "project", 2)


def weights(model):
    return json.loads((model / "preorder.json").read_text())["details"]["weights"]["0"]


def test_it_shares_the_searchs_tuning_with_the_system_that_does_not_rescore(project):
    own, plain = weights(project / MODEL), weights(project / "results/en-xx/plain/model")
    assert (own.keys() - plain.keys(), own | plain) == ({"joint"}, own)
    assert len(list(project.glob("work/steps/tune/*.json"))) == 2


def test_the_student_reads_the_further_text_and_the_model_records_no_path(project):
    (judged,) = project.glob("work/steps/judge_source/*")
    (more,) = project.glob("work/steps/prepare_monolingual/en-*")
    assert list(Judgements.load(judged).text)[-100:] == list(Text.load(more))[-100:]
    manifest = (project / MODEL / "preorder.json").read_text()
    assert '"more.en"' in manifest
    assert "data/more" not in manifest


def test_one_core_builds_the_same_bytes(project, tmp_path):
    folders = project, build(tmp_path / "project", 1)
    assert len({(folder / MODEL / "preorder.json").read_bytes() for folder in folders}) == 1


def test_a_moved_model_translates_as_the_workflow_did_and_learns(project, tmp_path):
    translator = Translator.load(shutil.copytree(project / MODEL, tmp_path / "m"), memory=False)
    (output,) = project.glob("results/en-xx/best/translations/test/*/translation.txt")
    lines = (project / "data/test.en").read_text().splitlines()
    assert translator.translate(["", *lines]) == ["", *output.read_text().splitlines()]

    ((best, *others),) = translator.nbest(lines[:1], 5)
    assert explain(translator, lines[0]).translation.text == best.text
    assert all(best.features["joint"][0] > each.features["joint"][0] for each in others)

    translator.learn([("The dog sees the zebra.", "Godo ga arbezo wo seeso.")])
    taught = explain(translator, "The cat likes the zebra.").translation
    assert (taught.text, "joint" in taught.features) == ("Taco ga arbezo wo sekilo.", False)
    assert explain(translator, lines[0]).translation.score == best.score
