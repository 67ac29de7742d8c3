"""A few thousand surface points of each model, so that a library can draw its models without their files."""

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import axes_towards
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape

SAMPLES = 6000
SCALE = 254  # a normalised model reaches 0.5, so this fits an int8


def make_preview(model: Shape) -> Array:
    """Positions, then halved normals: (SAMPLES, 6), int8."""
    points, normals = sample_surface(model, SAMPLES, np.random.default_rng(0))
    return (np.hstack([points, normals / 2]) * SCALE).round().astype(np.int8)


def preview_mesh(preview: Array) -> Shape:
    points, normals = np.hsplit(preview / SCALE, 2)
    return flakes(points, normals)


def flakes(points: Array, normals: Array) -> Shape:
    """A small triangle at each of the points (N, 3), large enough to meet its neighbours."""
    from scipy.spatial import KDTree  # slow to import

    reach = np.median(KDTree(points).query(points[:: len(points) // 200 + 1], [min(8, len(points))])[0])
    spokes = np.array([[1.0, 0], [-0.5, 0.87], [-0.5, -0.87]]) @ axes_towards(normals)[:, :2]
    corners = points[:, None] + 1.5 * reach * spokes
    return Shape(corners.reshape(-1, 3), np.arange(3 * len(points)).reshape(-1, 3))
