"""Points sorted into cells, so that those within a radius of any place lie in a few runs of memory."""

import math
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.buckets import group_by
from partwhole.geometry.scalar import Vector
from partwhole.jit import helper, kernel

CELLS_PER_RADIUS = 3  # finer cells fit a ball more closely, but cut it into more runs
MAX_CELLS_PER_POINT = 8  # bounds the memory that a tiny radius takes
MAX_RUNS = (2 * CELLS_PER_RADIUS + 2) ** 2  # columns of cells that a ball can touch


class Grid(NamedTuple):
    x: Array  # (N,) each, sorted by cell
    y: Array
    z: Array
    order: Array  # (N,) each sorted point's original index
    starts: Array  # where each cell's points begin
    low: Vector
    cells: tuple[int, int, int]
    cell: float
    radius: float


def make_grid(points: Array, radius: float) -> Grid:
    """For finding which of the points (N, 3) lie within `radius` of a place."""
    columns = np.ascontiguousarray(points.T, np.float64)
    low = columns.min(axis=1)
    sides = columns.max(axis=1) - low
    cell = radius / CELLS_PER_RADIUS
    while np.prod(sides / cell + 1) > MAX_CELLS_PER_POINT * len(points):
        cell *= 1.25
    nx, ny, nz = (int(side / cell) + 1 for side in sides)
    i, j, k = ((columns - low[:, None]) / cell).astype(np.uint32)
    order, starts = group_by((i * ny + j) * nz + k, nx * ny * nz)
    x, y, z = columns.take(order, axis=1)
    return Grid(x, y, z, order, starts, tuple(low), (nx, ny, nz), float(cell), float(radius))


@helper
def find_runs(grid: Grid, centre: Vector, runs: Array) -> int:
    """Fill `runs` (MAX_RUNS, 2) with ranges of sorted points that cover the ball, and count them."""
    reach = grid.radius / grid.cell + 1e-9
    x, y = (centre[0] - grid.low[0]) / grid.cell, (centre[1] - grid.low[1]) / grid.cell
    z = (centre[2] - grid.low[2]) / grid.cell
    count = 0
    for i in range(max(int(x - reach), 0), min(int(x + reach) + 1, grid.cells[0])):
        for j in range(max(int(y - reach), 0), min(int(y + reach) + 1, grid.cells[1])):
            left = reach**2 - max(i - x, x - i - 1, 0.0) ** 2 - max(j - y, y - j - 1, 0.0) ** 2
            half, column = math.sqrt(max(left, 0.0)), (i * grid.cells[1] + j) * grid.cells[2]
            bottom = min(max(int(z - half), 0), grid.cells[2])
            top = min(max(int(z + half) + 1, 0), grid.cells[2])
            begin, end = grid.starts[np.uint64(column + bottom)], grid.starts[np.uint64(column + top)]
            runs[count, 0], runs[count, 1] = begin, end
            count += (left >= 0) & (end > begin)
    return count


@helper
def gather(grid: Grid, centre: Vector, runs: Array, offsets: Array, found: Array) -> int:
    """Count the points in the ball, other than any at its centre.

    Puts their offsets from it in `offsets` (3, N + 1), and their sorted positions in `found` (N + 1,).
    """
    count, limit = np.uint64(0), grid.radius**2
    for run in range(find_runs(grid, centre, runs)):
        for i in range(runs[run, 0], runs[run, 1]):
            x, y, z = grid.x[i] - centre[0], grid.y[i] - centre[1], grid.z[i] - centre[2]
            offsets[0, count], offsets[1, count], offsets[2, count], found[count] = x, y, z, i
            square = x * x + y * y + z * z
            count += np.uint64((square <= limit) & (square > 1e-20 * limit))
    return int(np.int64(count))


@kernel
def workspace(grid: Grid) -> tuple[Array, Array, Array]:
    """The `runs`, `offsets` and `found` that `gather` needs."""
    size = len(grid.x) + 1
    return np.empty((MAX_RUNS + 1, 2), np.uint64), np.empty((3, size)), np.empty(size, np.uint32)
