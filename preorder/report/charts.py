"""Charts as inline SVG. Their text stays text, and takes its colour from the page."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from preorder.report.palette import GREY, Palette

_STYLE: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10,
    "grid.alpha": 0.22,
    "grid.color": GREY,
    "savefig.transparent": True,
    "svg.fonttype": "none",
    "svg.hashsalt": "preorder",  # ids are random otherwise
    "text.parse_math": False,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}
_HALF_WIDTH, _FULL_WIDTH, _HEIGHT = 5.4, 11.0, 3.2  # inches
_MARGINS = {"left": 0.7, "right": 0.15, "bottom": 0.5, "top": 0.1}  # inches


@matplotlib.rc_context(_STYLE)
def quality_against_speed(comparison: pd.DataFrame, palette: Palette) -> Markup:
    """For one test set: a line through the stack sizes of each system and limit."""
    axes = _new_axes(_HALF_WIDTH, "source words per CPU second", comparison["metric"].iloc[0])
    for (system, limit), rows in comparison.groupby(["system", "distortion"]):
        speeds, scores = rows["words_per_second"], rows["mean"]
        axes.errorbar(speeds, scores, rows["std"], markersize=7, **_line(palette, system, limit))
        if len(rows) > 1:
            for stack, *point in zip(rows["stack"], speeds, scores, strict=True):
                offset: Any = {"xytext": (5, 5), "textcoords": "offset points"}
                axes.annotate(str(stack), (point[0], point[1]), size=8, **offset)
    axes.margins(0.12)
    if comparison["words_per_second"].max() > 10 * comparison["words_per_second"].min():
        axes.set_xscale("log")
        axes.xaxis.set(major_locator=LogLocator(subs=(1, 3)), minor_locator=NullLocator())
    else:
        axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    return _svg(axes)


@matplotlib.rc_context(_STYLE)
def tuning_curves(tunings: Sequence[dict[str, Any]], palette: Palette) -> Markup:
    axes = _new_axes(_HALF_WIDTH, "iteration", f"dev {tunings[0]['metric']}")
    for tuning in tunings:
        scores = [trial["bleu"] for trial in tuning["trials"]]
        axes.plot(
            range(1, len(scores) + 1),
            scores,
            markevery=[scores.index(tuning["bleu"])],
            **_line(palette, tuning["system"], tuning["distortion"]),
        )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return _svg(axes)


@matplotlib.rc_context(_STYLE)
def crossings_by_pair(crossings: pd.DataFrame, systems: Iterable[str], palette: Palette) -> Markup:
    """A group of bars for each pair, the one with most crossings first."""
    table = crossings.pivot(index="pair", columns="system", values="crossings")
    table = table.loc[table.max(axis="columns").sort_values(ascending=False).index]
    axes = _new_axes(_FULL_WIDTH if len(table) > 2 else _HALF_WIDTH, "", "crossings per word")
    width = 0.8 / max(len(table.columns), 4)
    for place, system in enumerate(systems):
        places = np.arange(len(table)) + (place - (len(table.columns) - 1) / 2) * width
        bars = axes.bar(places, table[system], 0.9 * width, color=palette.colours[system])
        if table.size <= 40:  # more labels would overlap
            axes.bar_label(bars, fmt="{:.2f}" if table.size <= 20 else "{:.1f}", size=9, padding=2)
    axes.set_xticks(range(len(table)), table.index)
    axes.set_xlim(-0.5, len(table) - 0.5)
    axes.margins(y=0.1)
    axes.grid(False, axis="x")
    return _svg(axes)


def _line(palette: Palette, system: Any, limit: Any) -> dict[str, Any]:
    return {"color": palette.colours[system], "marker": palette.markers[limit].code, "lw": 1.3}


def _new_axes(width: float, x_label: str, y_label: str) -> Axes:
    left, right, bottom, top = _MARGINS.values()
    box = (left / width, bottom / _HEIGHT, 1 - (left + right) / width, 1 - (bottom + top) / _HEIGHT)
    return Figure((width, _HEIGHT)).add_axes(box, xlabel=x_label, ylabel=y_label)


def _svg(axes: Axes) -> Markup:
    figure: Any = axes.figure
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
    )
    svg = text.getvalue()
    return Markup(svg[svg.index("<svg") :])  # matplotlib has escaped the labels
