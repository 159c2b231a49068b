"""The environment of `--sdm conda`."""

import yaml

from preorder.config.locations import SHIPPED
from preorder.workflow.libraries import Versions


def pinned() -> Versions:
    """The versions that it pins. It need not exist yet."""
    *conda, pip = yaml.safe_load((SHIPPED / "envs/preorder.yaml").read_bytes())["dependencies"]
    pins = dict(line.split("==") for line in pip["pip"])
    pins["torch"] = next(line for line in conda if line.startswith("pytorch=")).partition("=")[2]
    return pins.get
