"""What pyproject.toml and the files in envs/ ask for."""

import tomllib

from packaging.requirements import Requirement

from preorder.config.locations import SHIPPED

PROJECT = tomllib.loads((SHIPPED / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
TRANSLATE_FILE = SHIPPED / "envs/translate.txt"


def requirements(*extras):
    """By name. An entry such as `sacrebleu[ja]` only adds to one of the dependencies."""
    lines = [*PROJECT["dependencies"], *(line for extra in extras for line in EXTRAS[extra])]
    return {each.name: each for each in map(Requirement, lines) if not each.extras}


def lower_bound(requirement):
    return next((each.version for each in requirement.specifier if each.operator == ">="), None)


def listed(file):
    return [line for line in file.read_text().splitlines() if line[:1].isalnum()]


PINS = dict(line.split("==") for line in listed(SHIPPED / "envs/requirements.txt"))
