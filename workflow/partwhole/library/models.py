"""From a user's file to the model that a library keeps of it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError, naming
from partwhole.geometry.mesh.splats import splat_mesh
from partwhole.geometry.mesh.strays import without_strays
from partwhole.geometry.points.cloud import STRAY
from partwhole.geometry.points.normals import estimate_normals
from partwhole.geometry.points.voxels import voxel_numbers
from partwhole.io.scans import as_scan
from partwhole.shapes.normalize import normalize
from partwhole.shapes.shape import Shape

MIN_POINTS, MAX_POINTS = (
    500,
    40_000,
)  # of a cloud: fewer make no surface, and more than twice the surfels add little
NEIGHBOURS = 12
COVERING_NEIGHBOUR = 6  # splats that reach this far leave next to no gap, even between random points


class Model(NamedTuple):
    mesh: Shape  # normalised
    to_file: Array  # (4, 4)
    unit: float | None  # in metres, if the file declares one
    overhang: float  # of a cloud's splats
    trimmed: bool  # stray geometry was left out


def read_model(path: Path) -> Model:
    content = as_scan(path)
    with naming(path):
        if not len(content.shape.faces):
            splats, radius = _splats(content.shape.vertices)
            mesh, to_file = normalize(splats)
            return Model(mesh, to_file, content.unit, radius / to_file[0, 0], False)
        whole, to_file = normalize(content.shape)
        kept = without_strays(whole)
        if kept.all():
            return Model(whole, to_file, content.unit, 0.0, False)
        return Model(
            *normalize(Shape(content.shape.vertices, content.shape.faces[kept])), content.unit, 0.0, True
        )


def fault(path: Path) -> str | None:
    """Why a file cannot be a model, if it cannot."""
    try:
        read_model(path)
    except InputError as error:
        return str(error)
    return None


def _splats(points: Array) -> tuple[Shape, float]:
    """A square for each of an even sample of points (N, 3), and their usual reach."""
    from scipy.spatial import KDTree  # slow to import

    points = np.unique(points[:: len(points) // (25 * MAX_POINTS) + 1], axis=0)
    if len(points) < MIN_POINTS:
        raise InputError(
            f"holds only points, and only {len(points)}; a model needs faces, or {MIN_POINTS} points"
        )
    centre = np.median(points, axis=0)
    size = np.median(np.abs(points - centre).max(axis=1))
    points = (points - centre) / size
    points, voxel = points[np.abs(points).max(axis=1) < 1e4], 0.005
    while len(points) > MAX_POINTS:
        numbers, voxel = voxel_numbers(points, voxel), 1.2 * voxel
        if numbers.max() < MAX_POINTS:  # each voxel's mean, which also lowers the noise
            points = (
                np.column_stack([np.bincount(numbers, axis) for axis in points.T])
                / np.bincount(numbers)[:, None]
            )
    distances, near = KDTree(points).query(points, NEIGHBOURS)
    radii, normals = 1.1 * distances[:, COVERING_NEIGHBOUR], estimate_normals(points, near.astype(np.int32))
    usual = float(np.median(radii))
    kept = radii <= STRAY * usual
    return splat_mesh(centre + size * points[kept], normals[kept], size * radii[kept], 4), size * usual
