"""List a protocol's rows and columns. Labels enter the workflow here, out of every method's reach."""

from pathlib import Path
from typing import Any

import numpy as np

from partwhole.io import store
from partwhole.pipeline.plan.models import find_models
from partwhole.pipeline.steps.queries import QueryFilter


def run(
    dataset: str, keep: QueryFilter, targets: list[str], rays: list[Path], meshes: list[Path], output: Path
) -> None:
    """`targets` are the keys of the models that are searched."""
    models = find_models(Path(dataset))
    scans: list[dict[str, Any]] = [
        {"models": views.stem, "paths": _printable(models[views.stem].path)}
        | {"query_classes": _printable(models[views.stem].label)}
        | view
        | mesh
        for views, faces in zip(rays, meshes)
        for view, mesh in zip(
            store.read_each(views, ["face", "kind"]),
            store.read_each(faces, ["points", "triangles", "partiality"]),
        )
    ]
    record = {name: np.array([scan[name] for scan in scans]) for name in scans[0]}
    record["tiny"] = record["points"] < keep.min_points
    record["targets"] = np.array([_printable(models[key].path) for key in targets])
    record["target_classes"] = np.array([_printable(models[key].label) for key in targets])
    columns = {key: column for column, key in enumerate(targets)}
    if rays[0].stem in columns:
        record["sources"] = np.array([columns[key] for key in record["models"]])
    store.write(output, record)


def _printable(name: str) -> str:
    """A file's name need not be valid UTF-8."""
    return name.encode(errors="backslashreplace").decode()
