"""Checks of the aligner's settings that are cheap enough to run before any work."""

import shutil
from importlib.util import find_spec

from preorder.align.settings import AlignerSettings


def problems(settings: AlignerSettings) -> list[str]:
    """What would stop these settings from running here, each with its fix."""
    if settings.program == "fast_align" and not shutil.which(settings.executable):
        return [
            f"cannot find the program {settings.executable!r}: build it from "
            "https://github.com/clab/fast_align and put it on the PATH, give its path as the "
            "aligner's `executable`, or use `program: builtin`"
        ]
    if settings.program == "eflomal" and not find_spec("eflomal"):
        return ["eflomal is not installed: run `pip install eflomal`, or use `program: builtin`"]
    return []
