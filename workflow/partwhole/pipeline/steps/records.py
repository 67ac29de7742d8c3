"""Between cache files and the things that they hold."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.io import store
from partwhole.shapes.shape import Shape


def read_model(path: Path) -> Shape:
    return Shape(**store.read(path, ["vertices", "faces"]))


def mesh_record(mesh: Shape, on_model: Array, model_area: float) -> store.Record:
    """A scan's faces and sizes. Its points are stored with its rays; `on_model` (N,) says which count."""
    of_model = Shape(mesh.vertices, mesh.faces[on_model[mesh.faces.T].all(axis=0)])
    return {
        "faces": mesh.faces.astype(np.min_scalar_type(len(mesh.vertices))),
        "points": len(mesh.vertices),
        "triangles": len(mesh.faces),
        # Noise or overlapping triangles can take a scan past its model's own area.
        "partiality": min(of_model.area() / model_area, 1.0),
    }


class OnDisk(Sequence[Arrays]):
    """Records that are read when asked for, so that a collection need not fit in memory."""

    def __init__(self, paths: list[Path]) -> None:
        self.paths = paths

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, index: Any) -> Any:
        return OnDisk(self.paths[index]) if isinstance(index, slice) else store.read(self.paths[index])
