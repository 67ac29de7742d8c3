"""Mesh a model's scans, and measure their partiality."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from partwhole import store
from partwhole.scanning.triangulate import Triangulator
from partwhole.stages.records import read_model


def run(triangulator: Triangulator, model: Path, rays: Path, output: Path) -> None:
    area = read_model(model).area()

    def meshes() -> Iterator[store.Record]:
        for scan in store.read_each(rays):
            mesh = triangulator.triangulate(scan["points"], scan["direction"], float(scan["spacing"]))
            yield {
                "faces": mesh.faces.astype(np.min_scalar_type(len(mesh.vertices))),
                "points": len(mesh.vertices),
                "triangles": len(mesh.faces),
                # Overlapping triangles can take a scan of a flat sheet just past the sheet's own area.
                "partiality": min(mesh.area() / area, 1.0),
            }

    store.write_each(output, meshes())
