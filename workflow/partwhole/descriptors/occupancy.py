"""A point set as a coarse density grid in its own principal frame."""

from functools import cache

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import principal_axes
from partwhole.jit import kernel, vector_kernel

REACH = 2.2  # the grid's half width, in RMS radii


def occupancy(points: Array, size: int) -> Array:
    """A unit float32 vector (size^3,) for points (N, 3); zero if they have no extent.

    Pose and scale do not matter, except that the principal axes may come out as any of `frame_changes`.
    """
    centre, covariance = _moments(points)
    radius = np.sqrt(covariance.trace())
    if not radius > 0:
        return np.zeros(size**3, np.float32)
    to_cells = principal_axes(covariance) * (size - 1) / (2 * REACH * radius)
    grid = _spread(points, centre, np.ascontiguousarray(to_cells), size)
    return np.sqrt(grid.ravel() / len(points)).astype(np.float32)


@cache
def frame_changes(size: int) -> Array:
    """Indices (12, size^3) that give the vector under each rotation its axes might have taken.

    Principal axes have no sign, and two with close variances may swap.
    """
    cells = np.arange(size**3).reshape(size, size, size)
    orders = [cells, cells.transpose(1, 0, 2)[::-1], cells.transpose(0, 2, 1)[::-1]]
    return np.array(
        [np.flip(order, axes).ravel() for order in orders for axes in ((), (0, 1), (0, 2), (1, 2))]
    )


@vector_kernel
def _moments(points: Array) -> tuple[Array, Array]:
    share = 1 / max(len(points), 1)
    cx = cy = cz = xx = xy = xz = yy = yz = zz = 0.0
    for i in range(len(points)):
        cx, cy, cz = cx + points[i, 0] * share, cy + points[i, 1] * share, cz + points[i, 2] * share
    for i in range(len(points)):
        x, y, z = points[i, 0] - cx, points[i, 1] - cy, points[i, 2] - cz
        xx, xy, xz, yy, yz, zz = xx + x * x, xy + x * y, xz + x * z, yy + y * y, yz + y * z, zz + z * z
    return np.array((cx, cy, cz)), np.array(((xx, xy, xz), (xy, yy, yz), (xz, yz, zz))) * share


@kernel
def _spread(points: Array, centre: Array, to_cells: Array, size: int) -> Array:
    """Trilinear votes; a point outside the grid votes at the nearest place on it."""
    grid = np.zeros((size, size, size))
    middle, last = (size - 1) / 2, size - 1 - 1e-9
    for n in range(len(points)):
        x, y, z = points[n, 0] - centre[0], points[n, 1] - centre[1], points[n, 2] - centre[2]
        u = min(max(middle + to_cells[0, 0] * x + to_cells[0, 1] * y + to_cells[0, 2] * z, 0.0), last)
        v = min(max(middle + to_cells[1, 0] * x + to_cells[1, 1] * y + to_cells[1, 2] * z, 0.0), last)
        w = min(max(middle + to_cells[2, 0] * x + to_cells[2, 1] * y + to_cells[2, 2] * z, 0.0), last)
        i, j, k = np.uint32(u), np.uint32(v), np.uint32(w)
        for di, along_u in enumerate((1 - (u - i), u - i)):
            for dj, along_v in enumerate((1 - (v - j), v - j)):
                grid[i + di, j + dj, k] += along_u * along_v * (1 - (w - k))
                grid[i + di, j + dj, k + 1] += along_u * along_v * (w - k)
    return grid
