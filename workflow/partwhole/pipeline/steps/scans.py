"""From each mesh to its triangulated scans."""

from pathlib import Path

import numpy as np

from partwhole.io import store
from partwhole.io.models import read_normalized
from partwhole.io.read import read_shape
from partwhole.pipeline.records.scans import ScanMesh, read_model, read_rays, write_meshes, write_rays
from partwhole.scanning.icosahedron import FACES, spread_faces
from partwhole.scanning.raycast import RangeScan, Scanner
from partwhole.scanning.triangulate import Triangulator
from partwhole.shapes.shape import Shape


def normalize(mesh: str, output: Path) -> None:
    model, to_file = read_normalized(mesh)
    store.write(output, {"vertices": model.vertices, "faces": model.faces, "to_file": to_file})


def raycast(scanner: Scanner, views: int, model: Path, output: Path) -> None:
    write_rays(output, scanner.scan(read_model(model), views))


def triangulate(triangulator: Triangulator, model: Path, rays: Path, output: Path) -> None:
    """Mesh a model's scans, and measure their partiality."""
    area = read_model(model).area()

    def meshed(scan: RangeScan) -> ScanMesh:
        mesh = triangulator.triangulate(scan.points, scan.direction, scan.spacing)
        return ScanMesh.measure(mesh, scan.on_model, area)

    write_meshes(output, map(meshed, read_rays(rays)))


def read_official(scans: list[str], views: int, model: Path, rays: Path, meshes: Path) -> None:
    """Take a model's scans from the data set, as files named `<stem>_<face>`, instead of simulating them."""
    faces = [int(Path(file).stem.rpartition("_")[2]) for file in scans]
    shapes = _normalized_together([read_shape(file, allow_empty=True).compact() for file in scans])
    by_face = dict(zip(faces, shapes))
    chosen = spread_faces(views) if len(faces) == len(FACES) else faces[:views]
    area = read_model(model).area()
    views_and_meshes = [(_as_range_scan(by_face[face], face), by_face[face]) for face in chosen]
    write_rays(rays, (view for view, _ in views_and_meshes))
    write_meshes(meshes, (ScanMesh.measure(mesh, view.on_model, area) for view, mesh in views_and_meshes))


def _normalized_together(scans: list[Shape]) -> list[Shape]:
    """Their units are unknown, but together they span the model, which gives its centre and size."""
    points = np.concatenate([scan.vertices for scan in scans])
    low, high = Shape(points).bounds() if len(points) else (np.zeros(3), np.ones(3))
    centre, size = (low + high) / 2, (high - low).max() or 1
    return [Shape((scan.vertices - centre) / size, scan.faces) for scan in scans]


def _as_range_scan(mesh: Shape, face: int) -> RangeScan:
    towards = mesh.area_vectors().sum(axis=0)
    return RangeScan(
        points=mesh.vertices.astype(np.float32),
        on_model=np.ones(len(mesh.vertices), bool),
        kind="",
        face=face,
        direction=towards if towards.any() else np.ones(3),
        spacing=np.nan,
        pose=np.eye(4),
    )
