import tarfile
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """The folder of the first release's models. Read it, or copy a model to change it."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("project.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder / "models"
