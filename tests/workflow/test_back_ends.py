"""Parts that the config can replace with the user's own."""

import re
import shutil

import pytest

from preorder import Translator
from preorder.lm.model import LanguageModel
from tests import toy_project
from tests.commands import preorder, snakemake

MODEL = "results/en-xx/neural/model"


@pytest.fixture
def project(built, tmp_path):
    return shutil.copytree(built, tmp_path / "project")


def test_fast_aligns_first_alignment_goes_without_the_diagonal_prior(project):
    settings = toy_project.config() | {"alignment": {"model": "fast_align"}}
    toy_project.write_config(project, settings)
    plan = snakemake(project, MODEL, "--dry-run", "--printshellcmds").stdout
    priors = re.findall(r'--output=work/en-xx/([\w-]+)/directions .*"diagonal": (\w+)', plan)
    assert dict(priors) == {"seed": "false", "neural-1": "true", "neural-2": "true"}


@pytest.mark.slow
def test_own_links_trees_and_monolingual_text_are_used(project):
    (trees,) = project.glob("work/texts/en-*/parsed-*")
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

    ran = set(re.findall(r"Rule: (\w+)", snakemake(project, MODEL, "--cores", 2).stderr))
    assert {"import_links", "import_trees", "prepare_monolingual"} <= ran
    assert not {"align", "parse"} & ran
    assert "zebro" in LanguageModel.load(project / MODEL / "lm").vocabulary.words
    (output,) = Translator.load(project / MODEL).translate(["The old dog sees the cat."])
    assert output.index("taco") < output.index("seeso")
