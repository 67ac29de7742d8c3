"""Local descriptors at the paper's size, and shape-context matching."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import open3d as o3d
from scipy.optimize import linear_sum_assignment

from harness import Comparison, cpu_seconds, pcl_seconds, some_models
from partwhole.arrays import Array
from partwhole.descriptors.context_matching import Matcher, pack_views
from partwhole.descriptors.fpfh import fpfh
from partwhole.descriptors.shape_context_3d import shape_contexts_3d
from partwhole.descriptors.spin_image import polar_spin_images, rectangular_spin_images
from partwhole.geometry.points.grid import densities, make_grid
from partwhole.methods.clock import Clock
from partwhole.methods.shared.outlines import Outlines
from partwhole.scanning.raycast import Posed
from partwhole.scanning.triangulate import Triangulator
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape


def comparisons(dataset: Path) -> Iterator[Comparison]:
    models = some_models(dataset, 10)
    for samples in (5000, 50_000):
        yield from _local(models[len(models) // 2], samples)
    yield _matching(models)


def _local(model: Shape, samples: int) -> Iterator[Comparison]:
    rng = np.random.default_rng(0)
    points, normals = sample_surface(model, samples, rng)
    keys = rng.choice(samples, 300, replace=False)
    radius = 0.08 * float(np.linalg.norm(np.ptp(model.vertices, axis=0)))
    at, zeros = (points[keys], normals[keys]), rng.normal(size=(300, 3))
    for command, task, ours in (
        ("rsi", "Rectangular spin images", lambda: rectangular_spin_images(make_grid(points, radius), *at)),
        ("psi", "Polar spin images", lambda: polar_spin_images(make_grid(points, radius), *at)),
        (
            "sc",
            "3D shape contexts",
            lambda: shape_contexts_3d(make_grid(points, radius), densities(points, 0.2 * radius), *at, zeros),
        ),
        ("fpfh", "FPFH", lambda: fpfh(points, normals, points[keys], radius)),
    ):
        peers = {"PCL": pcl_seconds(command, [points, normals, keys], radius)}
        if command == "fpfh":
            peers["Open3D"] = _open3d_fpfh(points, normals, keys, radius)
        yield Comparison(task, f"300 keypoints, {samples:,} samples", cpu_seconds(ours), peers)


def _open3d_fpfh(points: Array, normals: Array, keys: Array, radius: float) -> float:
    cloud = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points))
    cloud.normals = o3d.utility.Vector3dVector(normals)
    search = o3d.geometry.KDTreeSearchParamRadius(radius)
    return cpu_seconds(
        lambda: o3d.pipelines.registration.compute_fpfh_feature(cloud, search, keys.tolist()), 1
    )


def _matching(models: list[Shape]) -> Comparison:
    targets = [Outlines().describe_target(model, {})["contexts"][:80:5] for model in models]
    views = [next(Posed().scan(model)) for model in models[::2]]
    scans = [Triangulator().triangulate(view.points, view.direction, view.spacing) for view in views]
    queries = [Outlines().describe_query(scan, {}, Clock())["contexts"] for scan in scans]
    packed, every = pack_views(targets), np.ones((len(targets), 16), bool)

    def ours() -> list[Array]:
        return [Matcher(query).least_costs(packed, every) for query in queries]

    def theirs() -> list[list[float]]:
        return [[min(_scipy_cost(query, view) for view in target) for target in targets] for query in queries]

    np.testing.assert_allclose(ours(), theirs(), atol=6e-4)
    size = f"{len(queries)} scans x {len(targets)} models x 16 views"
    return Comparison(
        "Least shape-context cost", size, cpu_seconds(ours), {"numpy + scipy": cpu_seconds(theirs, 1)}
    )


def _scipy_cost(a: Array, b: Array) -> float:
    g, h = ((counts / 99).astype(np.float32) for counts in (a, b))
    costs = ((g[:, None] - h) ** 2 / (g[:, None] + h + 1e-30)).sum(axis=2) / 2
    return costs[linear_sum_assignment(costs)].mean()
