"""Entry point: finds the subcommand, and imports no other."""

import sys

from cyclopts import App, Parameter

from preorder.core.errors import PreorderError

app = App(name="preorder", default_parameter=Parameter(negative=()))


def main() -> None:
    try:
        app()
    except PreorderError as error:
        sys.exit(f"preorder: {error}")
