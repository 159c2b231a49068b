"""`preorder init`."""

import shutil
from importlib.util import find_spec
from pathlib import Path

from preorder.cli.missing import missing_package
from preorder.config.locations import SHIPPED
from preorder.core.errors import PreorderError

_FILES = ("Snakefile", "config.yaml")


def init(folder: Path = Path(), /) -> None:
    """Start a project: the demo's config, a Snakefile that includes the installed rules, and
    cluster profiles to adapt.

    ```
    preorder init my-project
    cd my-project && snakemake --cores 32 all
    ```

    Parameters
    ----------
    folder
        Where to put them. No file is overwritten.
    """
    if not find_spec("snakemake"):
        raise PreorderError(missing_package("snakemake"))
    if existing := [
        str(folder / name) for name in (*_FILES, "profiles") if (folder / name).exists()
    ]:
        raise PreorderError(f"{', '.join(existing)}: already there. Name another folder")
    shutil.copytree(SHIPPED / "workflow" / "profiles", folder / "profiles")
    for name in _FILES:
        shutil.copyfile(SHIPPED / name, folder / name)
    print(f"Edit {folder / 'config.yaml'}, then run `snakemake --cores 32 all` in {folder}")
