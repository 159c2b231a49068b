"""An explanation as a picture of the links before and after preordering, and as part of a page."""

from itertools import accumulate, pairwise
from pathlib import Path

import jinja2
from rich.cells import cell_len

from preorder.core.trees import ROOT
from preorder.explain.explanation import Explanation

_CELL, _GAP = 9, 16  # pixels: a narrow character, and the space between words
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)


def as_svg(explanation: Explanation) -> str:
    return _TEMPLATES.get_template("picture.svg").render(_layout(explanation))


def as_html(explanation: Explanation) -> str:
    template = _TEMPLATES.get_template("fragment.html")
    return template.render(_layout(explanation), explanation=explanation)


def _layout(explanation: Explanation) -> dict[str, object]:
    """Three rows of equal width: the source, its translation, and the source in its new order."""
    source, target = explanation.translation.source, explanation.translation.target
    rows = [source, target, [source[position] for position in explanation.order]]
    sizes = [[_CELL * max(cell_len(word), 3) + _GAP for word in row] for row in rows]
    width = max(map(sum, sizes))
    before, middle, after = (
        [round((a + b) / 2 * width / sum(row)) for a, b in pairwise(accumulate(row, initial=0))]
        for row in sizes
    )
    place = {position: index for index, position in enumerate(explanation.order)}

    heights: dict[range, int] = {}
    arcs = []
    dependencies = [(word, each) for word, each in enumerate(explanation.tree) if each.head != ROOT]
    for word, (head, _, label) in sorted(dependencies, key=lambda arc: abs(arc[0] - arc[1].head)):
        span = range(min(word, head), max(word, head))
        inner = [height for other, height in heights.items() if other.start in span]
        heights[span] = 1 + max(inner, default=0)
        arcs.append((before[head], before[word], heights[span], label))
    return {
        "width": width,
        "levels": max(heights.values(), default=0),
        "arcs": arcs,
        "rows": [
            list(zip(xs, row, strict=True))
            for xs, row in zip((before, middle, after), rows, strict=True)
        ],
        "links": [
            (before[s], middle[t], after[place[s]]) for s, t in explanation.translation.links
        ],
    }
