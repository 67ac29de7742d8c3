"""Meshing a user's points, whose scanner is unknown, for the methods that need faces."""

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import principal_axes
from partwhole.geometry.points.cloud import clean_cloud, thin
from partwhole.geometry.points.neighbours import nearest_neighbours
from partwhole.geometry.points.normals import estimate_normals
from partwhole.scanning.triangulate import Triangulator
from partwhole.shapes.shape import Shape

MAX_POINTS = 30_000  # about a large scan of the benchmark's
NEIGHBOURS = 12
# Points in no raster may lie very near one another, so reach cannot go by the nearest neighbour.
TRIANGULATOR = Triangulator(mu=1000.0, neighbours=30, max_edge=4.0)


def mesh_bare_points(points: Array) -> Shape:
    """Triangulate points (N, 3), as seen from the direction that their normals most agree on."""
    points = np.unique(thin(points, MAX_POINTS), axis=0)
    if len(points) < NEIGHBOURS:
        return Shape(points)
    points = clean_cloud(points, MAX_POINTS).points
    offsets = points - points.mean(axis=0)
    near = nearest_neighbours(points, NEIGHBOURS, principal_axes(offsets.T @ offsets)[2])
    normals = estimate_normals(points, near)
    direction = principal_axes(normals.T @ normals)[0]
    # The scanner is on the side that the surface bulges towards.
    direction *= -1 if (np.sign(normals @ direction) * (normals * offsets).sum(axis=1)).sum() < 0 else 1
    spacing = np.median(np.linalg.norm(points[near[:, -1]] - points, axis=1)) / 2
    return TRIANGULATOR.triangulate(points, direction, float(spacing))
