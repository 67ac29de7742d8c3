"""Spin images (Johnson and Hebert, 1999): where the surface lies, seen spinning round a keypoint's normal.

Each function takes supporting points, and keypoints with their unit normals (K, 3). An image sums to 1, or
is zero if nothing falls in it.
"""

import math
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.descriptors.angles import HALF, ZERO, half_turns, single
from partwhole.geometry.points.grid import Ball, Grid, gather, make_grid
from partwhole.geometry.scalar import Vector, dot, row
from partwhole.jit import helper, vector_kernel

INSIDE = single(1e-5)  # in bins. It keeps a polar image's rim and poles within the image


class Bins(NamedTuple):
    rows: int
    columns: int
    step: float  # from row to row: a distance from the axis or, if polar, from the keypoint
    rise: float  # from column to column: a height or, if polar, an elevation in half turns
    polar: bool


def rectangular_spin_images(grid: Grid, keypoints: Array, normals: Array, width: int = 8) -> Array:
    """As in PCL: (K, (width + 1) (2 width + 1)), by distance from the axis, then height."""
    step = grid.radius / (width * math.sqrt(2))
    return _images(grid, keypoints, normals, Bins(width, 2 * width, step, step, polar=False))


def polar_spin_images(grid: Grid, keypoints: Array, normals: Array, width: int = 8) -> Array:
    """As in PCL: (K, (width + 1) (2 width + 1)), by distance from the keypoint, then elevation."""
    bins = Bins(width, 2 * width, grid.radius / width, 1 / (2 * width), polar=True)
    return _images(grid, keypoints, normals, bins)


def johnson_spin_images(
    points: Array, keypoints: Array, normals: Array, step: float, width: int = 25
) -> Array:
    """Johnson's square images (K, width^2), by distance from the axis, then height, in bins of `step`."""
    grid = make_grid(points, math.hypot(1, 0.5) * (width - 1) * step)
    return _images(grid, keypoints, normals, Bins(width - 1, width - 1, step, step, polar=False))


def _images(grid: Grid, keypoints: Array, normals: Array, bins: Bins) -> Array:
    """Bilinear votes on the corners of the bins."""
    images = np.zeros((len(keypoints), bins.rows + 1, bins.columns + 1), np.float32)
    sums = np.empty((bins.rows * bins.columns + 1, 4), np.float32)
    _vote(grid, grid.places(keypoints), normals.astype(np.float32), bins, grid.ball(), sums, images)
    images.clip(min=0, out=images)  # the corners' votes are differences, which can round to below 0
    return images.reshape(len(keypoints), (bins.rows + 1) * (bins.columns + 1))


@vector_kernel
def _vote(
    grid: Grid, keypoints: Array, normals: Array, bins: Bins, ball: Ball, sums: Array, images: Array
) -> None:
    """A bin's sums of 1, a, b and ab give all four corners' votes. The extra bin takes what falls outside."""
    for k in range(len(keypoints)):
        count = gather(grid, row(keypoints, k), ball)
        _locate(ball, count, row(normals, k), bins)
        for slot in range(len(sums)):
            sums[slot, 0] = sums[slot, 1] = sums[slot, 2] = sums[slot, 3] = 0
        for i in range(count):
            place, a, b = sums[ball.members[i]], ball.offsets[0, i], ball.offsets[1, i]
            place[0] += single(1)
            place[1] += a
            place[2] += b
            place[3] += a * b
        share = single(1 / max(count - sums[-1, 0], 1))
        for r in range(bins.rows):
            for c in range(bins.columns):
                slot = r * bins.columns + c
                n, a, b, ab = sums[slot, 0], sums[slot, 1], sums[slot, 2], sums[slot, 3]
                images[k, r, c] += share * (n - a - b + ab)
                images[k, r + 1, c] += share * (a - ab)
                images[k, r, c + 1] += share * (b - ab)
                images[k, r + 1, c + 1] += share * ab


@helper
def _locate(ball: Ball, count: int, normal: Vector, bins: Bins) -> None:
    """Overwrite each of the ball's members with its bin, and its x and y with its place (a, b) in that."""
    xs, ys, zs = ball.offsets[0], ball.offsets[1], ball.offsets[2]
    rows, columns = single(bins.rows), single(bins.columns)
    per_step, per_rise = single(1 / bins.step), single(1 / bins.rise)
    for i in range(count):
        offset = xs[i], ys[i], zs[i]
        square, height = dot(offset, offset), dot(offset, normal)
        across = np.sqrt(max(square - height * height, ZERO))
        if bins.polar:
            a = min(np.sqrt(square) * per_step, rows - INSIDE)
            b = min(max(half_turns(height, across) * per_rise + HALF * columns, INSIDE), columns - INSIDE)
        else:
            a, b = across * per_step, height * per_rise + HALF * columns
        inside = (a < rows) & (b > ZERO) & (b < columns)
        ball.members[i] = np.int32(np.floor(a) * columns + np.floor(b) if inside else rows * columns)
        xs[i], ys[i] = a - np.floor(a), b - np.floor(b)
