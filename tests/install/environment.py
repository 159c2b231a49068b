"""A fresh virtual environment, which sees nothing of the one that runs the tests."""

import os
import subprocess
import sys
from pathlib import Path

from tests.install.declared import PINS

FIND_TORCH = """
from importlib.metadata import distributions
for torch in distributions(name="torch"):
    print(*map(torch.locate_file, {file.parts[0] for file in torch.files} - {".."}), sep="\\n")
"""


class Environment:
    def __init__(self, folder, python=sys.executable):
        self.folder, self.python = folder, python
        subprocess.run([python, "-m", "venv", folder], check=True)
        self.variables = os.environ | {
            "PYTHONPATH": "",
            "PYTHONDONTWRITEBYTECODE": "",  # pip compiles nothing, so each first import must
            "NUMBA_CACHE_DIR": str(folder.with_name("compiled")),
        }

    def run(self, program, *arguments, stdin="", cwd=None, check=True):
        done = subprocess.run(
            [self.folder / "bin" / program, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=cwd or self.folder.parent,
            env=self.variables,
        )
        assert not check or done.returncode == 0, done.stdout[-6000:] + done.stderr[-3000:]
        return done

    def install(self, *arguments):
        self.run("pip", "install", "--quiet", "--no-compile", *arguments)

    def add_cpu_torch(self):
        """Links the PyTorch of the Python that made this environment, or else downloads one."""
        found = subprocess.check_output([self.python, "-I", "-c", FIND_TORCH], text=True)
        (packages,) = self.folder.glob("lib/python3.*/site-packages")
        for path in map(Path, found.splitlines()):
            (packages / path.name).symlink_to(path)
        if not found:
            index = "https://download.pytorch.org/whl/cpu"
            self.install("--no-deps", f"torch=={PINS['torch']}", "--index-url", index)
