"""Points as small patches of surface."""

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import axes_towards
from partwhole.shapes.shape import Shape


def spokes(directions: Array, count: int) -> Array:
    """Unit vectors (N, count, 3), spread evenly across each direction (N, 3)."""
    angles = 2 * np.pi * np.arange(count) / count
    return np.column_stack([np.cos(angles), np.sin(angles)]) @ axes_towards(directions)[:, :2]


def splat_mesh(points: Array, normals: Array, radii: Array | float, sides: int) -> Shape:
    """A regular polygon round each of the points (N, 3), with its corners at a radius (N,)."""
    corners = points[:, None] + np.reshape(radii, (-1, 1, 1)) * spokes(normals, sides)
    fan = np.array([[0, corner, corner + 1] for corner in range(1, sides - 1)])
    return Shape(corners.reshape(-1, 3), (sides * np.arange(len(points))[:, None, None] + fan).reshape(-1, 3))
