"""The systems that a config can name: presets of independent choices."""

from typing import NamedTuple

from preorder.reorder.registry import PREORDERERS


class System(NamedTuple):
    preorderer: str | None
    distortion_limit: int

    @property
    def needs_trees(self) -> bool:
        return self.preorderer is not None and PREORDERERS[self.preorderer].needs_trees


SYSTEMS = {"baseline": System(None, 10)} | {name: System(name, 3) for name in PREORDERERS}
