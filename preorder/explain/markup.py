"""An explanation as a picture of the links before and after preordering, and as part of a page."""

from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import jinja2
from rich.cells import cell_len

from preorder.core.errors import PreorderError
from preorder.core.trees import ROOT
from preorder.explain.explanation import Explanation, tables
from preorder.explain.sentences import Course

_CELL, _GAP = 9, 16  # pixels: a narrow character, and the space between words
_LEFT, _ROW = 80, 82  # for the rows' names, and from one row to the next
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)


class _Drawing(NamedTuple):
    """In pixels. The rows start at `left` and `top`."""

    width: int
    height: int
    left: int
    top: int
    arcs: list[tuple[int, int, int, str]]  # a head's x, its dependent's, a level and a label
    rows: list[list[tuple[int, str]]]
    links: list[tuple[int, int, int]]  # an x in each row


def as_svg(explanation: Explanation) -> str:
    if not explanation.sentences:
        raise PreorderError(f"there is no picture to draw. {explanation.remark}")
    drawings = list(map(_draw, explanation.sentences))
    return _TEMPLATES.get_template("picture.svg").render(drawings=drawings).strip()


def as_html(explanation: Explanation) -> str:
    sentences = [(each, _draw(each), tables(each)) for each in explanation.sentences]
    template = _TEMPLATES.get_template("fragment.html")
    return template.render(explanation=explanation, sentences=sentences)


def _draw(course: Course) -> _Drawing:
    """Rows of equal width: the source, its translation, and the source in any new order."""
    rows = [course.source, course.target, [course.source[position] for position in course.order]]
    sizes = [[_CELL * max(cell_len(word), 3) + _GAP for word in row] for row in rows]
    width = max(map(sum, sizes))
    before, middle, after = (
        [round((a + b) / 2 * width / sum(row)) for a, b in pairwise(accumulate(row, initial=0))]
        for row in sizes
    )
    place = {position: index for index, position in enumerate(course.order)}

    heights: dict[range, int] = {}
    arcs = []
    dependencies = [(word, each) for word, each in enumerate(course.tree) if each.head != ROOT]
    for word, (head, _, label) in sorted(dependencies, key=lambda arc: abs(arc[0] - arc[1].head)):
        span = range(min(word, head), max(word, head))
        inner = [height for other, height in heights.items() if other.start in span]
        heights[span] = 1 + max(inner, default=0)
        arcs.append((before[head], before[word], heights[span], label))
    top, shown = 16 + 20 * max(heights.values(), default=0), 2 + (rows[2] != rows[0])
    columns = zip((before, middle, after)[:shown], rows, strict=False)
    return _Drawing(
        _LEFT + width + _GAP,
        top + _ROW * (shown - 1) + 2 * _GAP,
        _LEFT,
        top,
        arcs,
        [list(zip(xs, row, strict=True)) for xs, row in columns],
        [(before[s], middle[t], after[place[s]]) for s, t in course.links],
    )
