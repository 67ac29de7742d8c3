"""Spin images (Johnson and Hebert, 1999): where the surface lies, seen spinning round a keypoint's normal.

Each function takes supporting points (N, 3), and keypoints with their unit normals (K, 3). An image sums
to 1, or is zero if nothing falls in it.
"""

import math

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.grid import Grid, gather, make_grid, workspace
from partwhole.geometry.scalar import fast_atan2, row
from partwhole.jit import vector_kernel


def rectangular_spin_images(
    points: Array, keypoints: Array, normals: Array, radius: float, width: int = 8
) -> Array:
    """As in PCL: (K, (width + 1) (2 width + 1)), by distance from the axis, then height."""
    step = radius / (width * math.sqrt(2))
    return _images(make_grid(points, radius), keypoints, normals, width, 2 * width, step, step, False)


def polar_spin_images(
    points: Array, keypoints: Array, normals: Array, radius: float, width: int = 8
) -> Array:
    """As in PCL: (K, (width + 1) (2 width + 1)), by distance from the keypoint, then elevation."""
    steps = radius / width, math.pi / (2 * width)
    return _images(make_grid(points, radius), keypoints, normals, width, 2 * width, *steps, True)


def johnson_spin_images(
    points: Array, keypoints: Array, normals: Array, step: float, width: int = 25
) -> Array:
    """Johnson's square images (K, width^2), by distance from the axis, then height, in bins of `step`."""
    grid = make_grid(points, math.hypot(1, 0.5) * (width - 1) * step)
    return _images(grid, keypoints, normals, width - 1, width - 1, step, step, False)


@vector_kernel
def _images(
    grid: Grid,
    keypoints: Array,
    normals: Array,
    rows: int,
    columns: int,
    step: float,
    rise: float,
    polar: bool,
) -> Array:
    """Bilinear votes on the corners of rows x columns bins, each `step` by `rise`."""
    images = np.zeros((len(keypoints), rows + 1, columns + 1))
    runs, offsets, found = workspace(grid)
    bins, along, up = np.empty(len(found), np.uint32), np.empty(len(found)), np.empty(len(found))
    # A bin's sums of 1, a, b and ab give all four corners' votes. The extra bin takes what falls outside.
    sums = np.empty((rows * columns + 1, 4))
    per_step, per_rise = 1 / step, 1 / rise
    for k in range(len(keypoints)):
        count = gather(grid, row(keypoints, k), runs, offsets, found)
        nx, ny, nz = row(normals, k)
        for i in range(count):
            x, y, z = offsets[0, i], offsets[1, i], offsets[2, i]
            square, height = x * x + y * y + z * z, x * nx + y * ny + z * nz
            across = math.sqrt(max(square - height * height, 0.0))
            if polar:
                a = min(math.sqrt(square) * per_step, rows - 1e-9)
                b = min(max(fast_atan2(height, across) * per_rise + columns / 2, 1e-9), columns - 1e-9)
            else:
                a, b = across * per_step, height * per_rise + columns / 2
            inside = (a < rows) & (b > 0) & (b < columns)
            bins[i] = np.int32(a) * columns + np.int32(b) if inside else rows * columns
            along[i], up[i] = a - np.int32(a), b - np.int32(b)
        sums[:] = 0
        for i in range(count):
            slot, a, b = bins[i], along[i], up[i]
            sums[slot, 0] += 1
            sums[slot, 1] += a
            sums[slot, 2] += b
            sums[slot, 3] += a * b
        share = 1 / max(count - sums[-1, 0], 1)
        for r in range(rows):
            for c in range(columns):
                n, a, b, ab = sums[r * columns + c]
                images[k, r, c] += share * (n - a - b + ab)
                images[k, r + 1, c] += share * (a - ab)
                images[k, r, c + 1] += share * (b - ab)
                images[k, r + 1, c + 1] += share * ab
    return images.reshape(len(keypoints), (rows + 1) * (columns + 1)).astype(np.float32)
