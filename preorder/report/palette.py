"""A colour for each system and a marker for each distortion limit, the same all over the page."""

from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple

from preorder.evaluate.grid import BASELINE, TREE_ORACLE, UNORDERED

# Mid tones, which show on white and on black alike.
GREY = "#8a919c"
_COLOURS = (
    *("#2f7de1", "#e8842c", "#1ba37e", "#c65fb4", "#c9a400", "#e0524d"),
    *("#7d6bea", "#28aecb", "#a3714a", "#7aa82f", "#ec86a2"),
)
_FIXED = {BASELINE: GREY, UNORDERED: GREY, TREE_ORACLE: GREY + "55"}


class Marker(NamedTuple):
    code: str  # matplotlib's
    glyph: str


_MARKERS = (Marker("o", "●"), Marker("s", "■"), Marker("^", "▲"), Marker("D", "◆"))


class Palette:
    def __init__(self, systems: Iterable[str], limits: Iterable[int]) -> None:
        others = sorted(set(systems) - set(_FIXED), key=lambda name: (name != "neural", name))
        self.colours = _FIXED | dict(zip(others, cycle(_COLOURS), strict=False))
        self.markers = dict(zip(sorted(set(limits)), cycle(_MARKERS), strict=False))
