import shutil

import pytest

from tests import toy_project


@pytest.fixture
def project(built, tmp_path):
    """A built project to change, copied as `cp -r` does: with new dates, in any order."""
    return shutil.copytree(built, tmp_path / "project", symlinks=True, copy_function=shutil.copy)


@pytest.fixture
def folder(tmp_path):
    """The toy project's data, with nothing built."""
    toy_project.write_data(tmp_path)
    return tmp_path
