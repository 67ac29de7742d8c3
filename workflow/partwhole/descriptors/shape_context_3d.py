"""3D shape contexts (Frome et al., 2004), as PCL computes them."""

import numpy as np

from partwhole.arrays import Array
from partwhole.descriptors.angles import HALF, ONE, ZERO, half_turns, single
from partwhole.geometry.frames import unit
from partwhole.geometry.points.grid import Ball, Grid, gather, make_grid
from partwhole.geometry.scalar import Vector, dot, row
from partwhole.jit import helper, vector_kernel

AZIMUTHS, ELEVATIONS, SHELLS = 12, 11, 15  # PCL's
MIN_RADIUS = 1 / 8  # of the support's, as in the paper
EDGES = MIN_RADIUS ** (1 - np.arange(SHELLS + 1) / SHELLS)  # of the shells, likewise
MIN_RELIEF = 1e-3  # of the radius: on a plane, the points' spread then gives the direction, and rounding not
INNER_SQUARES = tuple(map(single, EDGES[1:-1] ** 2))


def shape_contexts_3d(grid: Grid, densities: Array, keypoints: Array, normals: Array, zeros: Array) -> Array:
    """Histograms (K, 12 x 11 x 15) of the grid's points round keypoints (K, 3); not normalised.

    Elevation is measured from the unit `normals` (K, 3), and azimuth from `zeros` (K, 3), once those are
    flattened onto the tangent plane. A point's vote is divided by its density (N,).
    """
    zeros = unit(zeros - normals * (zeros * normals).sum(axis=1, keepdims=True))
    axes = np.stack([zeros, np.cross(normals, zeros), normals], axis=1, dtype=np.float32)
    histograms = np.zeros((len(keypoints), AZIMUTHS * ELEVATIONS * SHELLS), np.float32)
    _vote(grid, 1 / densities.take(grid.order), grid.places(keypoints), axes, grid.ball(), histograms)
    bands = -np.diff(np.cos(np.linspace(0, np.pi, ELEVATIONS + 1)))
    volumes = 2 * np.pi / AZIMUTHS * np.outer(bands, np.diff((grid.radius * EDGES) ** 3) / 3)
    histograms *= np.tile(volumes.ravel() ** (-1 / 3), AZIMUTHS).astype(np.float32)
    return histograms


def relief_directions(
    points: Array, densities: Array, keypoints: Array, normals: Array, radius: float
) -> Array:
    """For each keypoint, a direction (K, 3) that another scan would find again; zero if it has no neighbours.

    It is towards where the points (N, 3) leave the tangent plane most, weighted as in the TOLDI frame.
    """
    grid = make_grid(points, radius)
    sums = np.zeros((len(keypoints), 3))
    weights = 1 / densities.take(grid.order)
    _sum_relief(grid, weights, grid.places(keypoints), normals.astype(np.float32), grid.ball(), sums)
    return unit(sums)


@vector_kernel
def _sum_relief(
    grid: Grid, weights: Array, keypoints: Array, normals: Array, ball: Ball, sums: Array
) -> None:
    for k in range(len(keypoints)):
        for i in range(gather(grid, row(keypoints, k), ball)):
            offset = ball.offsets[0, i], ball.offsets[1, i], ball.offsets[2, i]
            nearness = grid.radius - np.sqrt(dot(offset, offset))
            relief = dot(offset, row(normals, k)) ** 2 + (MIN_RELIEF * grid.radius) ** 2
            for axis in range(3):
                sums[k, axis] += weights[ball.members[i]] * nearness**2 * relief * offset[axis]


@vector_kernel
def _vote(grid: Grid, weights: Array, keypoints: Array, axes: Array, ball: Ball, histograms: Array) -> None:
    xs, ys, zs = ball.offsets[0], ball.offsets[1], ball.offsets[2]
    bins, per_square = ball.scratch, single(1 / grid.radius**2)
    for k in range(len(keypoints)):
        count = gather(grid, row(keypoints, k), ball)
        zero, side, normal = row(axes[k], 0), row(axes[k], 1), row(axes[k], 2)
        for i in range(count):
            offset = xs[i], ys[i], zs[i]
            local = dot(offset, zero), dot(offset, side), dot(offset, normal)
            bins[i] = _bin(local, dot(offset, offset) * per_square)
        for i in range(count):
            histograms[k, bins[i]] += weights[ball.members[i]]


@helper
def _bin(offset: Vector, square: float) -> int:
    """For an offset along the keypoint's axes, whose squared length is `square` times the support's."""
    x, y, z = offset
    azimuth = HALF * half_turns(y, x)
    sector = _step(azimuth + ONE if azimuth < ZERO else azimuth, AZIMUTHS)
    band = _step(half_turns(np.sqrt(x * x + y * y), z), ELEVATIONS)
    shell = ZERO
    for edge in INNER_SQUARES:
        shell += ONE if square > edge else ZERO
    return int(np.int32((sector * single(ELEVATIONS) + band) * single(SHELLS) + shell))


@helper
def _step(share: float, steps: int) -> float:
    """Which of so many equal steps from 0 to 1 holds it."""
    return min(np.floor(share * single(steps)), single(steps - 1))
