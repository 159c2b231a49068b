"""In place of `python SCRIPT ARGUMENTS`: import a benchmark, and bind the arguments to its main."""

import runpy
import sys
from pathlib import Path

from cyclopts import App

script, *arguments = sys.argv[1:]
sys.path.insert(0, str(Path(script).parent))
_, bound, _ = App(default_command=runpy.run_path(script)["main"]).parse_args(arguments)
print("main takes", bound)
