"""The plans, the rules and the steps agree, on a config that uses every rule. Nothing is built."""

import json
import re
import shlex

import pytest

from preorder.cli.main import build_app
from preorder.config.locations import PACKAGE
from preorder.config.presets import PRESETS
from tests import toy_project
from tests.workflow.planning import dry_run, plan, project_of, rules


@pytest.fixture
def settings(folder):
    for name in ("lm.arpa", "links", "trees.conllu", "more.xx", "nmt.xx", "data/test.align"):
        (folder / name).touch()
    variants = {
        "arpa": {"base": "baseline", "lm": {"arpa": "lm.arpa"}},
        "own": {"base": "neural", "links": "links", "trees": "trees.conllu"},
        "more": {"base": "baseline", "monolingual": "more.xx"},
        "sharded": {"base": "contextual-lattice", "shards": 2},
        "sharded-tuples": {"base": "ngram-graph-pos", "shards": 2, "source_tags": "classes"},
        "imported-tuples": {"base": "ngram-graph-pos", "links": "links", "trees": "trees.conllu"},
        "tagged": {"base": "ngram", "target_parser": {"treebank": "trees.conllu"}},
        "guessing": {"base": "baseline", "unknown_words": "guess"},
        "nmt": {"output": "nmt.xx"},
    }
    settings = toy_project.config() | {"systems": dict.fromkeys(PRESETS) | variants}
    settings["pairs"]["en-xx"]["gold"] = "data/test"
    download = {"url": "https://example.org/corpus.tsv", "sha256": "0" * 64}
    settings["pairs"]["en-yy"] = {"train": download, "dev": {"holdout": 9}, "systems": ["baseline"]}
    return settings


def test_each_step_accepts_the_command_line_that_is_planned_for_it(folder, settings):
    app, jobs = build_app(), project_of(folder, settings).graph.jobs
    assert rules(jobs).keys() == {path.stem for path in PACKAGE.glob("stages/[!_]*.py")}
    for job in jobs.values():
        app.parse_args(shlex.split(job.arguments), exit_on_error=False)


def test_any_path_may_start_with_a_tilde(folder, settings, monkeypatch):
    monkeypatch.setenv("HOME", str(folder))
    paths = r'(?<=: ")(?=(data/\w+|lm.arpa|links|trees.conllu|\w+\.xx)")'
    at_home = json.loads(re.sub(paths, "~/", json.dumps(settings)))
    assert at_home["systems"]["own"]["links"] == "~/links"
    assert plan(folder, at_home).keys() == plan(folder, settings).keys()


def test_each_rule_waits_for_all_that_its_jobs_read(folder, settings):
    announced = dry_run(toy_project.create(folder, data=False), settings)
    assert announced.pop("check_corpus") == 5  # which the other jobs wait for, but do not read
    assert announced == rules(plan(folder, settings))
