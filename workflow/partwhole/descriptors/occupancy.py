"""A point set as a smooth density in its own principal frame.

The points are spread on a coarse grid, whose square root is expanded in low-order Hermite functions. That
basis is fixed, so a code never depends on the rest of a collection.
"""

from functools import cache

import numpy as np
from numpy.polynomial.hermite_e import hermevander

from partwhole.arrays import Array
from partwhole.geometry.frames import principal_axes, unit
from partwhole.geometry.scalar import dot, row
from partwhole.jit import kernel

CELLS = 12
REACH = 2.2  # the grid's half width, in RMS radii
ORDER = 7
WIDTH = 0.48  # of the Hermite functions' Gaussian, in RMS radii
STRETCH = 0.75  # thin axes are stretched by this power of their thinness, to use the grid better


def principal_frames(points: Array, weights: Array) -> Array:
    """For each row of weights (E, N) on points (N, 3), a matrix (E, 3, 4) from its frame to the points'.

    In its frame a set is centred, lies along its principal axes, and has an RMS radius of 1.
    """
    centres, covariances = _moments(points, weights)
    radii = np.sqrt(np.maximum(covariances.trace(axis1=1, axis2=2), 1e-30))
    return np.dstack([principal_axes(covariances).swapaxes(1, 2) * radii[:, None, None], centres])


def occupancy_codes(points: Array, weights: Array, frames: Array) -> Array:
    """Unit vectors (E, D), float32, for the same weighted sets, each seen in its frame (E, 3, 4)."""
    linear = frames[:, :, :3]
    to_frame = linear.swapaxes(1, 2) / (linear[:, :, :1] ** 2).sum(axis=1, keepdims=True)
    variances = ((to_frame @ _moments(points, weights)[1]) * to_frame).sum(axis=2)
    stretch = (3 * variances + 0.01) ** (-STRETCH / 2)
    to_cells = to_frame * stretch[:, :, None] * ((CELLS - 1) / (2 * REACH))
    grids = _spread(points, weights, np.ascontiguousarray(frames[:, :, 3]), np.ascontiguousarray(to_cells))
    return unit(grids @ _basis())


def _moments(points: Array, weights: Array) -> tuple[Array, Array]:
    shares = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-30)
    centres = shares @ points
    products = shares @ (points.T[:, None] * points.T).reshape(9, -1).T
    return centres, products.reshape(-1, 3, 3) - centres[:, :, None] * centres[:, None]


@cache
def _basis() -> Array:
    x = np.linspace(-REACH, REACH, CELLS) / WIDTH
    waves = np.linalg.qr(hermevander(x, ORDER) * np.exp(-(x[:, None] ** 2) / 4))[0]
    orders = sorted((each for each in np.ndindex(*[ORDER + 1] * 3) if sum(each) <= ORDER), key=sum)
    return np.column_stack([np.einsum("i,j,k", *waves.T[list(each)]).ravel() for each in orders]).astype(
        np.float32
    )


@kernel
def _spread(points: Array, weights: Array, centres: Array, to_cells: Array) -> Array:
    """Roots (E, cells^3) of trilinear votes; a point outside the grid votes at the nearest place on it."""
    grids = np.zeros((len(weights), CELLS**3), np.float32)
    middle, last = (CELLS - 1) / 2, CELLS - 1 - 1e-6
    kept = np.empty(len(points) + 1, np.uint32)
    for e in range(len(weights)):
        grid, count = grids[e], 0
        for n in range(len(points)):
            kept[count] = n
            count += weights[e, n] > 0
        for n in kept[:count]:
            offset = points[n, 0] - centres[e, 0], points[n, 1] - centres[e, 1], points[n, 2] - centres[e, 2]
            u = min(max(middle + dot(row(to_cells[e], 0), offset), 0.0), last)
            v = min(max(middle + dot(row(to_cells[e], 1), offset), 0.0), last)
            w = min(max(middle + dot(row(to_cells[e], 2), offset), 0.0), last)
            i, j, k = int(u), int(v), int(w)
            for di, along_u in enumerate((1 - (u - i), u - i)):
                for dj, along_v in enumerate((1 - (v - j), v - j)):
                    cell, vote = ((i + di) * CELLS + j + dj) * CELLS + k, weights[e, n] * along_u * along_v
                    grid[np.uint64(cell)] += np.float32(vote * (1 - (w - k)))
                    grid[np.uint64(cell + 1)] += np.float32(vote * (w - k))
        for cell in range(CELLS**3):
            grid[cell] = np.sqrt(grid[cell])
    return grids
