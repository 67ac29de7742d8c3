"""Write a protocol's targets, scans and ground truth in the track's layout."""

import re
from pathlib import Path

import numpy as np

from partwhole.evaluation.track import write_truth
from partwhole.io import store
from partwhole.io.formats import off
from partwhole.pipeline.steps.queries import read_scans
from partwhole.pipeline.steps.records import read_model
from partwhole.pipeline.steps.score import as_truth
from partwhole.report.tables import write_csv


def run(truth: Path, models: list[Path], rays: list[Path], meshes: list[Path], output: Path) -> None:
    facts = store.read(truth)
    folders = {
        label: f"meshes/{number:02}_" + re.sub(r"\W", "_", label)[:60]
        for number, label in enumerate(np.unique(facts["target_classes"]), 1)
    }
    targets = [
        f"{folders[label]}/{model.stem}/{model.stem}.off"
        for label, model in zip(facts["target_classes"], models)
    ]
    queries = [
        f"{folders[label]}/{key}/views_20/{key}_{face}.off"
        for label, key, face in zip(facts["query_classes"], facts["models"], facts["face"])
    ]
    for path, model in zip(targets, models):
        off.write(output / path, read_model(model))
    for path, scan in zip(queries, (scan for files in zip(rays, meshes) for scan in read_scans(*files))):
        off.write(output / path, scan)
    write_truth(output, as_truth(facts))
    columns = enumerate(zip(targets, facts["targets"]))
    write_csv(
        output / "targets.csv", [{"column": i, "file": file, "from": mesh} for i, (file, mesh) in columns]
    )
    write_csv(output / "queries.csv", [{"row": i, "file": file} for i, file in enumerate(queries)])
