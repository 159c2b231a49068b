"""The manual's links, and its examples of configs."""

import gzip
import re
import shutil

import pytest
import yaml

from preorder.config.loading import load_studies
from preorder.config.presets import PRESETS
from tests import toy_encoder, toy_project
from tests.commands import snakemake
from tests.manual.pages import PAGES, examples, separate_examples
from tests.workflow.planning import plan

PAIR = {"train": "data/train", "dev": "data/dev", "test": "data/test"}
CONFIGS = [each for each in separate_examples() if each.is_config and each.page != "clusters"]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    page = PAGES[name]
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def in_a_project(example):
    """An example may show only some keys: those of the top level, or of its pair."""
    shown = yaml.safe_load(example.code.replace("…", "0" * 64))
    given = {key: value for key, value in PAIR.items() if key not in shown}
    pairs = shown.get("pairs", {"en-ja": {}})
    pairs = {name: own if "train" in own else given | own for name, own in pairs.items()}
    systems = ["best", "neural"]  # between them they read most settings
    return {"systems": systems, "parser": {"model": "compact"}} | shown | {"pairs": pairs}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """All that the examples name. Planning looks into few of them."""
    folder = tmp_path_factory.mktemp("files")
    for seed, stem in enumerate([*PAIR.values(), "data/news", "ntrex/test"]):
        toy_project.write_corpus(folder / stem, 20, seed, "ja")
    for language in ("ja", "ko", "zh"):
        for seed, name in enumerate(("train", "dev")):
            toy_project.write_corpus(folder / language / name, 20, seed, language)
    (folder / "outputs").mkdir()
    for copy in ("data/test.ja2", "outputs/nmt.ja", "data/given.arpa"):
        shutil.copy(folder / "data/test.ja", folder / copy)
    (folder / "data/cards.csv").write_text("Front,Back\nThe dog.,Godo.\n")
    (folder / "data/old.tsv.gz").write_bytes(gzip.compress("The dog.\t犬。\n".encode("cp932")))
    toy_encoder.bert(folder / "models/my-bert", [])
    (folder / "fast_align").mkdir()
    (folder / "fast_align/build").mkdir()
    (folder / "fast_align/build/fast_align").touch(0o755)
    return folder


@pytest.mark.parametrize("example", CONFIGS, ids=str)
def test_a_config_is_planned_and_changes_the_plan(files, example):
    plain = plan(files, in_a_project(example._replace(code="{}")))
    local = example._replace(code=example.code.replace("/opt", str(files)))
    assert plan(files, in_a_project(local)).keys() - plain.keys()


def test_the_systems_page_has_every_preset_and_builds_what_it_says():
    assert [name for name in PRESETS if f"`{name}`" not in PAGES["systems"].read_text()] == []
    built = [
        " ".join([*study.systems, *study.outside])
        for example in examples("systems")
        for study in load_studies(in_a_project(example), check_files=False).values()
    ]
    assert {"baseline trigram", "trigram neural", "baseline trigram paper"} < set(built)


def test_a_profile_sets_threads_and_memory(tmp_path):
    (profile,) = (each.code for each in examples("clusters") if each.is_config)
    project = toy_project.create(tmp_path / "project")
    (project / "profiles/config.yaml").write_text(profile)
    options = "--dry-run", "--cores", 32, "--profile", "profiles", "--resources", "mem_mb=99000"
    jobs = snakemake(project, "all", *options).stdout.split("\n\n")
    assert any("rule align:" in job and "threads: 32" in job for job in jobs)
    assert any("rule train_lm:" in job and "mem_mb=64000" in job for job in jobs)
