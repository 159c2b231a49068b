import pytest

from preorder.stages import report
from tests.report.project import make_project


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """The arguments of a `report` step that has run."""
    arguments = make_project(tmp_path_factory.mktemp("project"))
    report.run(**arguments)
    return arguments
