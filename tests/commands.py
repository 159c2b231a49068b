"""Running the installed commands as a user does."""

import os
import subprocess
import sys


def run(module, *arguments, stdin="", cwd=None, check=True, **environment):
    """Returns the finished process, with its output as text."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        input=stdin if isinstance(stdin, bytes) else stdin.encode(),
        capture_output=True,
        cwd=cwd,
        env=os.environ | environment,
        check=False,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert not check or done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done


def preorder(*arguments, **options):
    return run("preorder", *arguments, **options)


def snakemake(folder, *arguments, **options):
    return run("snakemake", *arguments, cwd=folder, **options)
