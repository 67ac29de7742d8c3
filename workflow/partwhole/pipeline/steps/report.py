"""Write the report."""

from pathlib import Path
from typing import Any

from partwhole.io import store
from partwhole.io.files import replacing
from partwhole.pipeline.steps.records import read_model
from partwhole.pipeline.steps.score import read_summaries
from partwhole.pipeline.steps.score_matches import read_exhibits
from partwhole.report.page import Results, render_page
from partwhole.report.retrieval import Protocol
from partwhole.report.scanning import Example
from partwhole.report.tables import read_csv
from partwhole.shapes.shape import Shape


def run(
    config: dict[str, Any],
    labels: list[str],
    fused: list[str],
    skipped: list[str],
    scores: list[Path],
    sweeps: list[Path],
    truths: list[Path],
    galleries: list[Path],
    models: list[Path],
    rays: list[Path],
    meshes: list[Path],
    matching: list[Path],
    output: Path,
    files: Path,
) -> None:
    """`labels`, `models`, `rays` and `meshes` are of an example of each class; `sweeps`, of `fused`."""
    names, summaries, swept = (
        config["protocols"],
        read_summaries(scores),
        dict(zip(fused, map(read_csv, sweeps))),
    )
    protocols = [
        Protocol(
            name,
            store.read(truth),
            [s for s in summaries if s.protocol == name],
            swept.get(name, []),
            config["seed"],
        )
        for name, truth in zip(names, truths)
    ]
    results = Results(
        config,
        protocols,
        {name: list(store.read_each(file)) for name, file in zip(names, galleries)},
        [_example(*parts) for parts in zip(labels, models, rays, meshes)],
        [exhibit for table in matching for exhibit in read_exhibits(table.parent)],
        skipped,
    )
    page, exhibits = render_page(results)
    for exhibit in exhibits:
        exhibit.save(files)
    with replacing(output) as temporary:
        temporary.write_text(page, "utf-8", "backslashreplace")


def _example(label: str, model: Path, rays: Path, mesh: Path) -> Example:
    scan, faces = next(zip(store.read_each(rays), store.read_each(mesh)))
    return Example(label, read_model(model), Shape(scan["points"], faces["faces"]), scan["direction"])
