"""A fresh virtual environment, which sees nothing of the one that runs the tests."""

import os
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

TORCH = ("torch", "triton", "nvidia", "cuda")  # how the names of its distributions start


class Environment:
    def __init__(self, folder):
        self.folder = folder
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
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

    def borrow_torch(self):
        """Links this environment's, with any CUDA that it has, which spares gigabytes."""
        (packages,) = self.folder.glob("lib/python3.*/site-packages")
        owners = (each for each in distributions() if each.name.startswith(TORCH))
        paths = {each.locate_file(file.parts[0]) for each in owners for file in each.files}
        for path in map(Path, paths):
            if path.name != "..":
                (packages / path.name).symlink_to(path)
