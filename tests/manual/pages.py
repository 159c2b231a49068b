"""The manual's pages, and the examples on them."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from preorder.config.locations import SHIPPED

PAGES = {page.stem: page for page in (SHIPPED / "README.md", *sorted(SHIPPED.glob("docs/*.md")))}
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

_FORMS = {"sh": "{}", "python": "python <<'END'\n{}END", "yaml": "cat > config.yaml <<'END'\n{}END"}
_TUTORIALS = "README", "tutorial", "catalogs"  # test_tutorials.py follows each from top to bottom

# How an example starts, if another test runs it or its like.
ELSEWHERE = {
    ("architecture", "import numpy"): "decode/test_features.py",
    ("architecture", '"length_gap"'): "decode/test_features.py",
    ("clusters", "snakemake --profile"): "cluster/test_builds.py",
    ("install", "pip install torch"): "install/test_clean.py",
    ("install", "pip install --no-compile"): "install/test_translate_only.py",
}


class Example(NamedTuple):
    page: str
    language: str
    code: str

    @property
    def is_config(self):
        return self.language == "yaml"

    @property
    def is_experiment(self):
        """It takes real corpora and hours, or a peer's programs."""
        return "experiments/" in self.code

    def __str__(self):
        return f"{self.page}: {self.code.splitlines()[0][:40]}"


def examples(page):
    """A block that names no language is a picture or an output."""
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", PAGES[page].read_text(), re.MULTILINE | re.DOTALL)
    return [Example(page, *block) for block in blocks]


def separate_examples():
    """All that no tutorial or other test runs. So a new one is tested without being listed."""
    return [
        each
        for page in PAGES
        for each in examples(page)
        if page not in _TUTORIALS
        and not any(page == its and each.code.startswith(start) for its, start in ELSEWHERE)
    ]


def script(blocks):
    """As one shell script, in which a YAML block is the config."""
    return "\n".join(_FORMS[each.language].format(each.code) for each in blocks)


def run(text, folder, **environment):
    command = ["bash", "-eo", "pipefail", "-c", text]
    options = {"cwd": folder, "env": os.environ | environment, "text": True}
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, **options).stdout
