"""Points sorted into cells, so that those within a radius of any place lie in a few runs of memory."""

import math
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.scalar import Vector
from partwhole.jit import helper, kernel

MAX_RUNS = 64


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
    return _sort(np.ascontiguousarray(points.T, np.float64), float(radius))


@kernel
def _sort(columns: Array, radius: float) -> Grid:
    x, y, z = columns[0], columns[1], columns[2]
    low = x.min(), y.min(), z.min()
    sides = x.max() - low[0], y.max() - low[1], z.max() - low[2]
    # Finer cells fit the ball more closely, but there should not be many more cells than points.
    cell = radius / 3
    while (sides[0] / cell + 1) * (sides[1] / cell + 1) * (sides[2] / cell + 1) > 8 * len(x):
        cell *= 1.25
    cells = int(sides[0] / cell) + 1, int(sides[1] / cell) + 1, int(sides[2] / cell) + 1
    homes, starts = np.empty(len(x), np.int64), np.zeros(cells[0] * cells[1] * cells[2] + 2, np.uint32)
    for i in range(len(x)):
        column = int((x[i] - low[0]) / cell) * cells[1] + int((y[i] - low[1]) / cell)
        homes[i] = column * cells[2] + int((z[i] - low[2]) / cell)
        starts[homes[i] + 2] += 1
    for i in range(1, len(starts)):
        starts[i] += starts[i - 1]
    order = np.empty(len(x), np.uint32)
    for i in range(len(x)):
        order[starts[homes[i] + 1]] = i
        starts[homes[i] + 1] += 1
    return Grid(x[order], y[order], z[order], order, starts, low, cells, cell, radius)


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
