"""Models, and their scans."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from partwhole.arrays import Array
from partwhole.io import store
from partwhole.pipeline.records.scalars import with_scalars
from partwhole.scanning.raycast import RangeScan
from partwhole.shapes.shape import Shape


def read_model(path: Path) -> Shape:
    return Shape(**store.read(path, ["vertices", "faces"]))


def write_rays(path: Path, scans: Iterable[RangeScan]) -> None:
    store.write_each(path, (scan._asdict() for scan in scans))


def read_rays(path: Path) -> Iterator[RangeScan]:
    return (RangeScan(**with_scalars(record)) for record in store.read_each(path))


@dataclass(frozen=True)
class ScanMesh:
    """A scan's faces and sizes. Its points are stored with its rays."""

    faces: Array  # (F, 3)
    points: int
    triangles: int
    partiality: float

    @classmethod
    def measure(cls, mesh: Shape, on_model: Array, model_area: float) -> Self:
        """`on_model` (N,) says which points count towards the partiality."""
        faces = mesh.faces.astype(np.min_scalar_type(len(mesh.vertices)))
        # Noise or overlapping triangles can take a scan past its model's own area.
        partiality = min(part_on_model(mesh, on_model).area() / model_area, 1.0)
        return cls(faces, len(mesh.vertices), len(faces), partiality)


def write_meshes(path: Path, meshes: Iterable[ScanMesh]) -> None:
    store.write_each(path, map(vars, meshes))


def part_on_model(mesh: Shape, on_model: Array) -> Shape:
    """Without the faces that touch a table or a stray point."""
    if on_model.all():
        return mesh
    return Shape(mesh.vertices, mesh.faces[on_model[mesh.faces.T].all(axis=0)])


@dataclass(frozen=True)
class ScanFiles:
    """The two files that hold a model's scans."""

    rays: Path
    meshes: Path

    @property
    def key(self) -> str:
        return self.rays.stem

    def queries(self) -> Iterator[Shape]:
        """What a method is shown: geometry alone, in the pose that the protocol gave it."""
        for scan, faces in zip(store.read_each(self.rays, ["points", "pose"]), self._faces()):
            unmoved = Shape(scan["points"], faces)
            yield unmoved if np.array_equal(scan["pose"], np.eye(4)) else unmoved.transformed(scan["pose"])

    def in_model_frame(self) -> Iterator[tuple[RangeScan, Shape]]:
        for scan, faces in zip(read_rays(self.rays), self._faces()):
            yield scan, Shape(scan.points, faces)

    def _faces(self) -> Iterator[Array]:
        return (mesh["faces"] for mesh in store.read_each(self.meshes, ["faces"]))
