"""The report: one HTML file that needs nothing else."""

import base64
import math
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import jinja2
import numpy as np
import yaml

from partwhole.arrays import Array, Arrays
from partwhole.evaluation.measures import average
from partwhole.report import figures
from partwhole.report.pictures import BLUE, GREY, camera, picture
from partwhole.report.summary import Summary
from partwhole.settings import Config
from partwhole.shapes.shape import Shape


@dataclass(frozen=True)
class Example:
    label: str
    model: Shape
    scan: Shape  # in the model's frame
    direction: Array  # (3,) towards the scanner

    def picture(self) -> bytes:
        # From a little aside, so that both the scan and what it missed can be seen.
        aside = np.array([0.7, 0.3, 1.0]) @ camera(self.direction)
        return picture([(self.model, GREY), (self.scan, BLUE)], camera(aside))


def render_page(
    config: Config,
    summaries: list[Summary],
    scans: dict[str, Arrays],
    sweeps: Arrays,
    examples: list[Example],
    skipped: list[str],
) -> str:
    """`scans` holds each protocol's list of queries and targets; `sweeps`, its sweep of omega, if any."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("partwhole.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters |= {"data_uri": _data_uri, "number": _number}
    return templates.get_template("report.html").render(
        version=version("partwhole"),
        dataset=config["dataset"],
        config=yaml.safe_dump(dict(config), allow_unicode=True, default_flow_style=None),
        examples=examples,
        skipped=skipped,
        protocols=[
            _section(name, [summary for summary in summaries if summary.protocol == name], queries)
            | {"sweep": figures.omega_sweep(sweeps[name]) if name in sweeps else None}
            for name, queries in scans.items()
        ],
    )


def _section(name: str, summaries: list[Summary], scans: Arrays) -> dict[str, Any]:
    ranked = sorted(summaries, key=lambda summary: -np.nan_to_num(summary.metrics()["MAP"]))
    best: dict[str, Summary] = {}
    for summary in ranked:
        if summary.rules == "paper":
            best.setdefault(summary.method, summary)
    runs = {f"{summary.method} {summary.run}": summary for summary in best.values()}
    return {
        "name": name,
        "rows": [summary.metrics() for summary in ranked],
        "best": list(runs),
        "classes": list(zip(*(summary.per_class() for summary in runs.values()))),
        "kinds": [row for summary in runs.values() for row in summary.per_kind() if row["kind"]],
        "curves": figures.precision_recall({run: average(s.scores)["precision"] for run, s in runs.items()}),
        "partiality": figures.partiality(scans["partiality"]),
        "models": len(scans["targets"]),
        "scans": len(scans["points"]),
        "tiny": int(scans["tiny"].sum()),
        "median_points": int(np.median(scans["points"])),
        "median_partiality": float(np.median(scans["partiality"])),
    }


def _data_uri(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _number(value: float, digits: int = 3) -> str:
    return "\N{EN DASH}" if math.isnan(value) else f"{value:.{digits}f}"
