"""What to tell someone whose installation lacks a package, as the translate-only one does."""


def missing_package(name: str) -> str:
    return (
        f"this needs {name}, which is not installed. For everything that training needs, run "
        "`make install` or `pip install .` in preorder's checkout; docs/install.md has the details"
    )


def explain_import_error(error: ImportError) -> str:
    """Raises the error again if it is not about a missing package, since it is then a fault."""
    cause = error.__cause__ or error  # cyclopts wraps the failure to import a command
    name = cause.name if isinstance(cause, ModuleNotFoundError) else None
    if not name or name.startswith("preorder."):
        raise error
    return missing_package(name.partition(".")[0])
