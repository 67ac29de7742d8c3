"""Ray casting, neighbours, normals and triangulation."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import open3d as o3d
from scipy.spatial import KDTree

from harness import Comparison, cpu_seconds, pcl_seconds, some_models
from partwhole.geometry.points.neighbours import nearest_neighbours
from partwhole.geometry.points.normals import estimate_normals
from partwhole.scanning.icosahedron import FACES, VERTICES, face_axes
from partwhole.scanning.raycast import Posed, RangeScan, Raster, Scanner
from partwhole.scanning.triangulate import Triangulator
from partwhole.shapes.shape import Shape


def comparisons(dataset: Path) -> Iterator[Comparison]:
    models = some_models(dataset, 10)
    yield _ray_casting(models)
    for resolution, views in ((128, 4), (512, 2), (1620, 1)):  # the last has ten times the usual points
        chosen = models[:: 3 if resolution > 512 else 1]
        scans = [scan for model in chosen for scan in Posed(Raster(resolution)).scan(model, views)]
        yield from _meshing([scan for scan in scans if len(scan.points) >= 20], resolution == 512)


def _ray_casting(models: list[Shape]) -> Comparison:
    centres = (np.arange(512) + 0.5) / 256 - 1
    rays = []
    for u, v, w in map(face_axes, VERTICES[FACES]):
        starts = centres[:, None, None] * u + centres[:, None] * v + 1.5 * w
        rays.append(
            o3d.core.Tensor(np.dstack([starts, np.broadcast_to(-w, starts.shape)]).astype(np.float32))
        )

    def open3d() -> None:
        for model in models:
            scene = o3d.t.geometry.RaycastingScene(1)
            scene.add_triangles(model.vertices.astype(np.float32), model.faces.astype(np.uint32))
            for view in rays:
                scene.cast_rays(view, 1)

    ours = cpu_seconds(lambda: [list(Scanner().scan(model)) for model in models])
    return Comparison("Ray casting", f"{20 * len(models)} scans", ours, {"Open3D": cpu_seconds(open3d, 1)})


def _meshing(scans: list[RangeScan], with_steps: bool) -> Iterator[Comparison]:
    size = f"{len(scans)} scans, {sum(len(scan.points) for scan in scans):,} points"
    ours = cpu_seconds(lambda: [Triangulator().triangulate(s.points, s.direction, s.spacing) for s in scans])
    pcl = sum(pcl_seconds("gp3", [scan.points], 8 * scan.spacing, outputs=2) for scan in scans)
    yield Comparison("Normals and triangulation (ours also fills holes)", size, ours, {"PCL": pcl})
    if not with_steps:
        return
    clouds = [(scan.points.astype(float), scan.direction) for scan in scans]
    yield Comparison(
        "20 nearest neighbours",
        size,
        cpu_seconds(lambda: [nearest_neighbours(points, 20, towards) for points, towards in clouds]),
        {"scipy": cpu_seconds(lambda: [KDTree(points).query(points, 20) for points, _ in clouds])},
    )
    theirs = [o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points)) for points, _ in clouds]
    search = o3d.geometry.KDTreeSearchParamKNN(20)
    yield Comparison(
        "Normals",
        size,
        cpu_seconds(
            lambda: [estimate_normals(p, nearest_neighbours(p, 20, towards)) for p, towards in clouds]
        ),
        {"Open3D": cpu_seconds(lambda: [cloud.estimate_normals(search) for cloud in theirs])},
    )
