"""Plots, as SVG."""

import io

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from partwhole.arrays import Array
from partwhole.evaluation.measures import RECALLS


def precision_recall(curves: dict[str, Array]) -> bytes:
    """Curves (11,) by name."""
    figure, axes = _figure("Recall", "Precision")
    for name, curve in curves.items():
        axes.plot(RECALLS, curve, marker="o", markersize=3, label=name)
    axes.set(xlim=(0, 1), ylim=(0, 1.02))
    axes.legend(frameon=False, fontsize=8)
    return _svg(figure)


def omega_sweep(table: Array) -> bytes:
    """`table` has the fields omega, NN, FT and MAP."""
    figure, axes = _figure("omega: the weight of the first run", "Score")
    for name in ("NN", "FT", "MAP"):
        axes.plot(table["omega"], table[name], label=name)
    axes.legend(frameon=False, fontsize=8)
    return _svg(figure)


def partiality(shares: Array) -> bytes:
    figure, axes = _figure("Partiality: scan area over model area", "Scans")
    axes.hist(shares, bins=40, range=(0, max(0.5, shares.max())))
    return _svg(figure)


def _figure(x_label: str, y_label: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(5.2, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _svg(figure: Figure) -> bytes:
    file = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "partwhole"}):
        figure.savefig(file, format="svg", metadata={"Date": None})
    return file.getvalue()
