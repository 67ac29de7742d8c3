"""List a protocol's rows and columns. Labels enter the workflow here, out of every method's reach."""

from pathlib import Path

import numpy as np

from partwhole import store
from partwhole.stages.plan import find_models
from partwhole.stages.queries import QueryFilter


def run(dataset: str, keep: QueryFilter, rays: list[Path], meshes: list[Path], output: Path) -> None:
    models = find_models(Path(dataset))
    names = ["points", "triangles", "partiality"]
    scans = [
        {"sources": np.array(column)} | view | mesh
        for column, files in enumerate(zip(rays, meshes))
        for view, mesh in zip(store.read_each(files[0], ["face"]), store.read_each(files[1], names))
    ]
    record = {name: np.array([scan[name] for scan in scans]) for name in scans[0]}
    targets = [models[file.stem] for file in rays]
    record["tiny"] = record["points"] < keep.min_points
    record["targets"] = np.array([_printable(model.path) for model in targets])
    record["target_classes"] = np.array([_printable(model.label) for model in targets])
    record["query_classes"] = record["target_classes"][record["sources"]]
    store.write(output, record)


def _printable(name: str) -> str:
    """A file's name need not be valid UTF-8."""
    return name.encode(errors="backslashreplace").decode()
