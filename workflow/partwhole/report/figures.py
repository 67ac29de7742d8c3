"""Plots, as SVG whose text stays text."""

import io
import math
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator
from numpy.typing import ArrayLike

from partwhole.arrays import Array

STYLE: Any = {"svg.hashsalt": "partwhole", "svg.fonttype": "none", "text.parse_math": False, "font.size": 9}
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444", "#8c6d31", "#7b4173")
MARKERS = "osD^vP*X<"
MARKS_ON_A_LINE = 11
MAX_LABELS = 60  # classes along an axis
MAX_LABEL_LETTERS = 28
LEGEND_LETTERS = 60  # across a plot

Series = Mapping[str, tuple[ArrayLike, ArrayLike]]


@dataclass
class Drawing:
    axes: Axes
    svg: bytes = field(default=b"")


@contextmanager
def _drawing(
    x_label: str, y_label: str, size: tuple[float, float] = (5.2, 3.8), **options: Any
) -> Iterator[Drawing]:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's own fonts draw the text
        figure = Figure(figsize=size, layout="constrained")
        drawing = Drawing(figure.add_subplot(xlabel=x_label, ylabel=y_label, **options))
        yield drawing
        file = io.BytesIO()
        figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
        drawing.svg = file.getvalue()


def plot(series: Series, x_label: str, y_label: str, joined: bool = True, **options: Any) -> bytes:
    """Lines, or bare marks, by name. `options` are those of matplotlib's axes."""
    with _drawing(x_label, y_label, **options) as drawing:
        _draw_series(drawing.axes, series, joined)
        if options.get("xscale") == "log":  # the usual labels are formulas
            drawing.axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            drawing.axes.xaxis.set_major_formatter("{x:g}")
            drawing.axes.xaxis.set_minor_formatter("")
    return drawing.svg


def by_category(values: Mapping[str, Sequence[float]], categories: Sequence[str], label: str) -> bytes:
    """A row for each category, with a mark for each name."""
    rows = np.arange(len(categories))
    with _drawing(label, "", (5.2, 1.6 + 0.2 * min(len(rows), MAX_LABELS)), xlim=(-0.02, 1.02)) as drawing:
        _draw_series(drawing.axes, {name: (each, rows) for name, each in values.items()}, joined=False)
        drawing.axes.set_yticks(*_ticks(categories))
        drawing.axes.set_ylim(len(rows) - 0.5, -0.5)
    return drawing.svg


def histogram(values: Array, x_label: str, y_label: str) -> bytes:
    with _drawing(x_label, y_label) as drawing:
        drawing.axes.hist(values, bins=40, range=(0, max(0.5, values.max())), color=COLOURS[0])
        drawing.axes.spines[["top", "right"]].set_visible(False)
    return drawing.svg


def heat_map(shares: Array, labels: Sequence[str], x_label: str, y_label: str) -> bytes:
    """`shares` (N, N) are from 0 to 1. Small ones are made darker, so that they show."""
    side = 3.6 + 0.08 * min(len(labels), MAX_LABELS)
    with _drawing(x_label, y_label, (side, side - 0.5)) as drawing:
        colours = matplotlib.colors.PowerNorm(0.4, 0, 1)
        image = drawing.axes.imshow(shares, "Blues", colours, interpolation="none")
        drawing.axes.figure.colorbar(image, shrink=0.7, ticks=[0, 0.01, 0.1, 0.5, 1])
        drawing.axes.set_xticks(*_ticks(labels), rotation=90)
        drawing.axes.set_yticks(*_ticks(labels))
    return drawing.svg


def on_sphere(directions: Array, values: Array, label: str) -> bytes:
    """Values (N,) at unit vectors (N, 3), on a map of the sphere with y up."""
    with _drawing("", "", (5.2, 3.2), projection="mollweide") as drawing:
        x, y, z = directions.T
        drawing.axes.set(xticks=[], yticks=[])
        marks = drawing.axes.scatter(np.arctan2(x, z), np.arcsin(y.clip(-1, 1)), 40, values, linewidths=0)
        drawing.axes.figure.colorbar(marks, location="bottom", shrink=0.6, label=label)
    return drawing.svg


def _draw_series(axes: Axes, series: Series, joined: bool) -> None:
    lines = []
    for number, (x, y) in enumerate(series.values()):
        colour, marker = COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)]
        if joined:
            every = max(1, np.size(x) // MARKS_ON_A_LINE)
            lines += axes.plot(x, y, color=colour, marker=marker, markersize=3, markevery=every)
        else:
            lines += axes.plot(x, y, color=colour, marker=marker, markersize=5, linestyle="")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#eeeeee")
    labels = list(map(_label, series))
    columns = min(3, LEGEND_LETTERS // max(map(len, labels)))
    axes.figure.legend(lines, labels, loc="outside upper center", ncols=columns, frameon=False, fontsize=8)


def _ticks(labels: Sequence[str]) -> tuple[range, list[str]]:
    places = range(0, len(labels), math.ceil(len(labels) / MAX_LABELS))
    return places, [_label(labels[place]) for place in places]


def _label(text: str) -> str:
    """Short, and without the control characters that XML forbids."""
    if len(text) > MAX_LABEL_LETTERS:
        text = text[: MAX_LABEL_LETTERS - 1] + "\N{HORIZONTAL ELLIPSIS}"
    return re.sub(r"[\x00-\x1f]", " ", text)
