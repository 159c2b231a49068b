"""Mistakes surface before the work, last on the screen and with no traceback."""

import shutil

import platformdirs
import pytest

from preorder.core.errors import PreorderError
from preorder.corpus.settings import Corpus
from preorder.stages import check_corpus
from tests import toy_project
from tests.commands import snakemake

COSTLY = ("tokenize", "parse", "align")


def refusal(folder, settings=None, **pair):
    config = toy_project.config() | (settings or {})
    config["pairs"]["en-xx"] |= pair
    toy_project.create(folder, data=False)
    toy_project.write_config(folder, config)
    done = snakemake(folder, "--cores", 2, "--keep-going", "all", check=False)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    assert not any((folder / "work/steps" / rule).exists() for rule in COSTLY)
    assert not any(folder.glob(".snakemake/locks/*"))
    return done.stderr


def test_unequal_lines_a_one_line_dev_set_and_a_short_output_are_refused_together(folder):
    with (folder / "data/train.xx").open("a") as target:
        target.write("One more.\n")
    toy_project.write_corpus(folder / "data/dev", 1, seed=1)
    (folder / "nmt.xx").write_text("One line.\n")
    said = refusal(folder, systems={"baseline": {}, "nmt": {"output": "nmt.xx"}})
    assert "data/train.en has 700 lines and data/train.xx has 701" in said
    assert "the dev set has 1 sentence, too few to tune on" in said
    assert "nmt.xx has 1 line, but its test set has 40" in said


def test_too_many_shards_are_refused(folder):
    toy_project.write_corpus(folder / "data/train", 12, seed=0)
    said = refusal(folder, {"shards": 14, "systems": ["baseline"]})
    assert "`shards: 14` would leave a shard under 10 of the 12 training pairs" in said


def test_a_slipped_corpus_is_refused_with_its_line_unless_told_to_go_on(folder):
    file = folder / "data/train.xx"
    lines = file.read_text().splitlines(keepends=True)
    file.write_text("".join([*lines[:300], *lines[301:], lines[300]]))
    said = refusal(folder, {"systems": ["baseline"]})
    assert "line 30" in said or "line 29" in said
    assert "cleaning: {check: false}" in said
    toy_project.write_config(folder, toy_project.config() | {"cleaning": {"check": False}})
    snakemake(folder, "--cores", 2, "all", "--until", "check_corpus")


@pytest.mark.parametrize(
    ("source", "target", "language", "cause"),
    [
        ("xx", "en", "xx", "the sides look swapped from line 1 to the end"),
        ("en", "en", "xx", "the sides are identical from line 1 to the end"),
        ("xx", "en", "de", "the de side looks like English from line 1 to the end"),
    ],
)
def test_the_check_refuses_swapped_identical_and_foreign_sides(
    folder, source, target, language, cause
):
    """The step is run alone. The test above shows that the others wait for it."""
    codes = {"source_language": "yy" if language == "de" else "en", "target_language": language}
    for code, side in zip(codes.values(), (source, target), strict=True):
        shutil.copy(folder / f"data/train.{side}", folder / f"wrong.{code}")
    options = {"corpora": [Corpus(path=f"{folder}/wrong")], "output": folder / "checked", **codes}
    with pytest.raises(PreorderError, match=f"(?s)wrong: {cause}.*check: false"):
        check_corpus.run(**options)
    check_corpus.run(**options, plausibility=False)


def test_the_parsers_download_comes_first_and_its_failure_offers_other_ways(folder, monkeypatch):
    monkeypatch.setenv("STANZA_RESOURCES_URL", (folder / "no server").as_uri())
    said = refusal(folder, {"parser": {}})
    assert "contextual" in said
    assert "compact" in said


def test_paths_with_braces_and_a_tilde_work_and_a_failed_step_is_explained_last(folder):
    toy_project.create(folder, data=False)
    (folder / "data").rename(folder / "{a} $b")
    (folder / "lm.arpa").write_text("\\data\\\nngram 1=2\n\n\\1-grams:\nlikely word\n")
    corpora = {name: f"{{a}} $b/{name}" for name in ("train", "dev")}
    config = {"systems": ["baseline"], "lm": {"arpa": "~/lm.arpa"}, "pairs": {"en-xx": corpora}}
    toy_project.write_config(folder, config)
    cache = platformdirs.user_cache_dir("preorder")
    arguments = ("--cores", 2, "--keep-going", "all", "--until", "train_lm", "tokenize")
    done = snakemake(folder, *arguments, check=False, HOME=str(folder), NUMBA_CACHE_DIR=cache)
    assert f"preorder: {folder}/lm.arpa, line 5" in done.stderr[-600:]
    assert len(list(folder.glob("work/steps/tokenize/*"))) == 2
    assert not any(folder.glob("work/steps/train_lm/*"))
