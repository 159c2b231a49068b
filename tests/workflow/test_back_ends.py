"""Parts that the config can replace with the user's own."""

import pytest

from preorder import Translator
from preorder.lm.model import LanguageModel
from tests import toy_project
from tests.commands import preorder, snakemake
from tests.workflow.planning import plan, ran

MODEL = "results/en-xx/neural/model"


def test_fast_aligns_first_alignment_goes_without_the_diagonal_prior(folder):
    settings = toy_project.config() | {"alignment": {"model": "fast_align"}, "systems": ["neural"]}
    jobs = (job for job in plan(folder, settings).values() if job.rule == "align")
    priors = {job.title: job.options["settings"]["diagonal"] for job in jobs}
    assert priors == {"en-xx": False, "en-xx-neural-1": True, "en-xx-neural-2": True}


def test_an_arpa_file_stands_in_for_the_language_model(project):
    lm = project / "work/en-xx/baseline/lm"
    words = sorted(LanguageModel.load(lm).vocabulary.words)
    (project / "own.arpa").write_text(preorder("show", lm).stdout)
    toy_project.write_config(project, toy_project.config() | {"lm": {"arpa": "own.arpa"}})
    assert ran(snakemake(project, "all", "--cores", 1, "--until", "train_lm")) == {"train_lm": 1}
    assert "arpa" in lm.resolve().name
    assert sorted(LanguageModel.load(lm).vocabulary.words) == words


@pytest.mark.slow
def test_own_links_trees_and_monolingual_text_are_used(project):
    trees = project / "work/en-xx/neural/trees"
    (project / "own.conllu").write_text(preorder("show", trees).stdout)
    links = []
    for source, target in zip(
        *((project / f"data/train.{code}").read_text().splitlines() for code in ("en", "xx")),
        strict=True,
    ):
        places = {word: j for j, word in enumerate(target.lower()[:-1].split())}
        words = enumerate(map(toy_project.foreign, source[:-1].split()))
        links.append(" ".join(f"{i}-{places[word]}" for i, word in words if word in places))
    (project / "own.links").write_text("\n".join(links))
    (project / "more.xx").write_text("Godo ga zebro wo seeso.\n" * 3)
    own = {"links": "own.links", "trees": "own.conllu", "monolingual": "more.xx"}
    toy_project.write_config(project, toy_project.config() | own)

    rules = ran(snakemake(project, MODEL, "--cores", 2)).keys()
    assert {"import_links", "import_trees", "prepare_monolingual"} <= rules
    assert not {"align", "parse"} & rules
    assert "zebro" in LanguageModel.load(project / MODEL / "lm").vocabulary.words
    (output,) = Translator.load(project / MODEL).translate(["The old dog sees the cat."])
    assert output.index("taco") < output.index("seeso")
