import pytest

from preorder.cli.missing import explain_import_error
from preorder.cli.project import init
from preorder.core.errors import PreorderError


def test_a_missing_package_is_named_through_the_command_lines_wrapper():
    error = ImportError("Cannot import module 'preorder.stages.report'")
    error.__cause__ = ModuleNotFoundError(name="pandas.api")
    assert "needs pandas, which" in explain_import_error(error)


@pytest.mark.parametrize(
    "error", [ImportError(name="numpy"), ModuleNotFoundError(name="preorder.x")]
)
def test_other_import_errors_keep_their_traceback(error):
    with pytest.raises(ImportError):
        explain_import_error(error)


def test_no_project_is_started_without_snakemake(tmp_path, monkeypatch):
    monkeypatch.setattr("preorder.cli.project.find_spec", lambda name: None)
    with pytest.raises(PreorderError, match="needs snakemake"):
        init(tmp_path / "project")
    assert not (tmp_path / "project").exists()
