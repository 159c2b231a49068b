import shutil
import tarfile
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests import toy_project
from tests.commands import snakemake


@pytest.fixture(scope="session")
def shared_data():
    """Real corpora and Moses's outputs, which are kept beside the checkout, not in it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the corpora in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def oracle(shared_data):
    return shared_data / "moses-oracle"


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The toy project after `snakemake --cores 32 all`. Read it, or copy it to change it."""
    folder = toy_project.create(tmp_path_factory.mktemp("built") / "a projéct")
    done = snakemake(folder, "--cores", 32, "all")
    (folder / "printed.txt").write_text(done.stderr + done.stdout)
    return folder


@pytest.fixture(scope="session")
def model(built):
    return built / "results" / "en-xx" / "neural" / "model"


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """The folder of the first release's models. Read it, or copy a model to change it."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).parent / "released" / "project.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "models"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep the tests of the toy project in one process, so that it is built once."""
    for item in items:
        if "built" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("built"))


@pytest.fixture(scope="module")
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)
