"""Two descriptors of a whole model's visible surface, for telling which models are alike."""

from functools import cache
from itertools import permutations, product

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import principal_axes, unit
from partwhole.geometry.scalar import dot, minus, row
from partwhole.jit import helper, kernel

CELLS = 6
STRETCH = 0.6  # thin axes are stretched by this power of their thinness
RINGS, HEIGHTS, BENDS = 5, 5, 3
NEAREST, FARTHEST = 0.1, 3.0  # in RMS radii


def layout(points: Array, normals: Array) -> Array:
    """A unit vector (6^3 x 3,): how much surface faces along each principal axis, in each region."""
    offsets = points - points.mean(axis=0)
    axes = principal_axes(offsets.T @ offsets)
    places = offsets @ axes.T
    sides = places.std(axis=0) + 1e-3
    places /= 1.8 * sides**STRETCH * sides[0] ** (1 - STRETCH)
    x, y, z = np.exp(-((places.T.clip(-1.1, 1.1)[:, :, None] - np.linspace(-1, 1, CELLS)) ** 2) / 0.08)
    facing = z[:, :, None] * (normals @ axes.T)[:, None] ** 2
    grid = (x[:, :, None] * y[:, None]).reshape(len(points), -1).T @ facing.reshape(len(points), -1)
    return unit(np.sqrt(grid.ravel()))


@cache
def layout_symmetries() -> Array:
    """Indices (48, 6^3 x 3) that give a layout under each order and sign of its axes."""
    cells = np.arange(CELLS**3 * 3).reshape(CELLS, CELLS, CELLS, 3)
    orders = [cells.transpose(*order, 3)[..., order] for order in permutations(range(3))]
    return np.array(
        [each[::x, ::y, ::z].ravel() for each in orders for x, y, z in product((1, -1), repeat=3)]
    )


def surroundings(points: Array, normals: Array, count: int) -> Array:
    """Unit vectors (count, 75): how the surface looks from each of the first few points (N, 3).

    Each is a histogram of the other points by distance, elevation, and angle between the normals.
    """
    return unit(np.sqrt(_histograms(points / np.sqrt(points.var(axis=0).sum()), normals, count)))


@kernel
def _histograms(points: Array, normals: Array, count: int) -> Array:
    histograms = np.zeros((count, RINGS * HEIGHTS * BENDS))
    for k in range(count):
        for i in range(len(points)):
            offset = minus(row(points, i), row(points, k))
            far = np.sqrt(dot(offset, offset)) + 1e-9
            ring = _bin(np.log(far / NEAREST) / np.log(FARTHEST / NEAREST), RINGS)
            height = _bin((dot(offset, row(normals, k)) / far + 1) / 2, HEIGHTS)
            bend = _bin(abs(dot(row(normals, i), row(normals, k))), BENDS)
            histograms[k, (ring * HEIGHTS + height) * BENDS + bend] += (far + 0.15) ** -1.5
    return histograms


@helper
def _bin(share: float, bins: int) -> int:
    return int(min(max(share * bins, 0.0), bins - 1.0))
