"""The lists of packages agree with each other and with the imports."""

import sys
from importlib.metadata import packages_distributions

import grimp
import pytest
import yaml
from packaging.utils import canonicalize_name
from packaging.version import Version

from preorder.config.locations import SHIPPED
from preorder.reorder.registry import PREORDERERS
from preorder.workflow.conda import pinned
from preorder.workflow.libraries import deciding, installed
from tests.install.declared import EXTRAS, PINS, TRANSLATE_FILE, listed, lower_bound, requirements

INSTALLED_EXTRAS = ("ja", "ko", "zh", "serve", "cluster")
STEP_PACKAGES = [f"preorder.{name}" for name in ("stages", "align", "corpus", "reorder", "syntax")]
# The commands of the translate-only installation, and the modules that they import by name.
TRANSLATING = [
    *(f"preorder.cli.{name}" for name in ("main", "translate", "explain")),
    *(f"preorder.corpus.tokenizers.{name}" for name in ("moses", "arabic", "unspaced")),
    *(kind.module for kind in PREORDERERS.values()),
    "preorder.syntax.compact_backend",
]


def imported_packages(modules=None):
    """Those that the modules import themselves or through others of ours; by default, all."""
    graph = grimp.build_graph("preorder", include_external_packages=True, cache_dir=None)
    reached = set().union(*map(graph.find_upstream_modules, modules)) if modules else graph.modules
    names = {name.partition(".")[0] for name in reached} - {"preorder", *sys.stdlib_module_names}
    owners = packages_distributions()
    return {canonicalize_name(owners.get(name, [name])[0]) for name in names}


def test_every_import_is_declared():
    assert imported_packages() - set(requirements(*EXTRAS)) == set()


def test_the_translate_only_list_is_what_translating_imports():
    assert set(listed(TRANSLATE_FILE)) == imported_packages(TRANSLATING)
    assert set(listed(TRANSLATE_FILE)) < set(requirements())
    assert not {"torch", "stanza", "snakemake", "pandas"} & set(listed(TRANSLATE_FILE))


@pytest.mark.parametrize(
    ("extra", "module"),
    [
        ("ja", "corpus.tokenizers.japanese"),
        ("ko", "corpus.tokenizers.korean"),
        ("zh", "corpus.tokenizers.chinese"),
        ("serve", "cli.serve"),
    ],
)
def test_the_manual_says_what_to_add_to_it(extra, module):
    names = set(requirements(extra)) - set(requirements())
    names |= imported_packages([f"preorder.{module}"]) - set(listed(TRANSLATE_FILE))
    assert f"`{' '.join(sorted(names))}`" in (SHIPPED / "docs/install.md").read_text()


def test_every_requirement_has_a_lower_bound_and_numba_an_upper_one():
    declared = requirements(*EXTRAS)
    assert [name for name, each in declared.items() if not lower_bound(each)] == []
    major, minor, *_ = Version(PINS["numba"]).release
    assert f"{major}.{minor + 1}" not in declared["numba"].specifier


def test_the_lower_bounds_are_the_pins_that_the_tests_run_on():
    for name, requirement in requirements(*INSTALLED_EXTRAS).items():
        assert name == "pip" or PINS[name] in requirement.specifier, name
        assert name == "pip" or lower_bound(requirement) == PINS[name], name


def test_the_conda_environment_has_what_steps_need():
    *conda, pip = yaml.safe_load((SHIPPED / "envs/preorder.yaml").read_text())["dependencies"]
    pins = dict(line.split("==") for line in pip["pip"])
    assert requirements("ja", "ko", "zh").keys() - pins.keys() == {"pip", "snakemake"}
    assert pins.items() <= PINS.items()
    assert f"python={(SHIPPED / '.python-version').read_text().strip()}" in conda


def test_each_library_of_a_step_is_known_by_its_distribution():
    """An import whose distribution has another name must be listed in workflow/libraries.py."""
    graph = grimp.build_graph("preorder", include_external_packages=True, cache_dir=None)
    steps = set().union(*map(graph.find_descendants, STEP_PACKAGES))
    imports = set().union(*map(graph.find_upstream_modules, steps)) - {"preorder"}
    for name in imports & packages_distributions().keys():
        assert bool(deciding([name], installed)) == bool(deciding([name], str)), name


def test_jobs_in_conda_are_named_only_by_what_its_environment_pins():
    expected = {name: PINS[name] for name in ("llvmlite", "numba", "torch")}
    assert deciding(["numba", "torch", "fastapi"], pinned()) == expected
