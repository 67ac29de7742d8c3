"""Take a model's scans from the data set, instead of simulating them."""

from pathlib import Path

import numpy as np

from partwhole.io import store
from partwhole.io.read import read_shape
from partwhole.pipeline.steps.records import mesh_record, read_model
from partwhole.scanning.icosahedron import spread_faces
from partwhole.scanning.raycast import RangeScan
from partwhole.shapes.shape import Shape


def run(scans: list[str], views: int, model: Path, rays: Path, meshes: Path) -> None:
    shapes = {int(Path(file).stem.rpartition("_")[2]): read_shape(file, allow_empty=True) for file in scans}
    # Their units are unknown, but together they span the model, which gives its centre and size.
    points = np.concatenate([shape.compact().vertices for shape in shapes.values()])
    low, high = Shape(points).bounds() if len(points) else (np.zeros(3), np.ones(3))
    chosen = spread_faces(views) if len(shapes) == 20 else list(shapes)[:views]
    area, records = read_model(model).area(), []
    for face in chosen:
        shape = shapes[face].compact()
        shape = Shape((shape.vertices - (low + high) / 2) / ((high - low).max() or 1), shape.faces)
        on_model, towards = np.ones(len(shape.vertices), bool), shape.area_vectors().sum(axis=0)
        scan = RangeScan(
            shape.vertices.astype(np.float32),
            on_model,
            "",
            face,
            towards if towards.any() else np.ones(3),
            np.nan,
            np.eye(4),
        )
        records.append((scan._asdict(), mesh_record(shape, on_model, area)))
    store.write_each(rays, (view for view, _ in records))
    store.write_each(meshes, (mesh for _, mesh in records))
