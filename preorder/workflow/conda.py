"""The environment of `--sdm conda`."""

import yaml

from preorder.config.locations import SHIPPED
from preorder.workflow.libraries import Versions


def pinned() -> Versions:
    """The versions that it pins. It need not exist yet."""
    *_, pip = yaml.safe_load((SHIPPED / "envs/preorder.yaml").read_bytes())["dependencies"]
    return dict(line.split("==") for line in pip["pip"]).get
