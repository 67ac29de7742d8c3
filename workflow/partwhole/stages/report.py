"""Write the report."""

from pathlib import Path
from typing import Any

from partwhole import store
from partwhole.files import replacing
from partwhole.report.page import Example, render_page
from partwhole.report.tables import read_numbers
from partwhole.shapes.shape import Shape
from partwhole.stages.records import read_model
from partwhole.stages.score import read_summaries


def run(
    config: dict[str, Any],
    labels: list[str],
    fused: list[str],
    skipped: list[str],
    scores: list[Path],
    sweeps: list[Path],
    truths: list[Path],
    models: list[Path],
    rays: list[Path],
    meshes: list[Path],
    output: Path,
) -> None:
    """`labels`, `models`, `rays` and `meshes` are of an example of each class; `sweeps`, of `fused`."""
    examples = [_example(*parts) for parts in zip(labels, models, rays, meshes)]
    scans = dict(zip(config["protocols"], map(store.read, truths)))
    swept = dict(zip(fused, map(read_numbers, sweeps)))
    page = render_page(config, read_summaries(scores), scans, swept, examples, skipped)
    with replacing(output) as temporary:
        temporary.write_text(page, "utf-8", "backslashreplace")


def _example(label: str, model: Path, rays: Path, mesh: Path) -> Example:
    scan, faces = next(zip(store.read_each(rays), store.read_each(mesh)))
    return Example(label, read_model(model), Shape(scan["points"], faces["faces"]), scan["direction"])
