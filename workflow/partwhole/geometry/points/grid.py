"""Points sorted into cells, so that those within a radius of any place lie in a few runs of memory.

All is in single precision, which doubles the width of vectors. Places are measured from the grid's corner.
"""

import math
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.buckets import group_by
from partwhole.geometry.scalar import Vector, dot, minus
from partwhole.jit import helper, kernel

CELLS_PER_RADIUS = 3  # finer cells fit a ball more closely, but cut it into more runs
MAX_CELLS_PER_POINT = 8  # bounds the memory that a tiny radius takes
MAX_RUNS = (2 * CELLS_PER_RADIUS + 2) ** 2  # columns of cells that a ball can touch
COINCIDENT = 1e-5  # of the radius. A point this near to a ball's centre is the centre, but for rounding
BLOCK = 32  # points that a vectorised loop takes in one step
SLACK = 1e-3  # in cells, for the same rounding


class Grid(NamedTuple):
    points: Array  # (3, N) float32, sorted by cell
    order: Array  # (N,) each sorted point's original index
    starts: Array  # where each cell's points begin
    corner: Array  # (3,)
    cells: tuple[int, int, int]
    cell: float
    radius: float

    def places(self, points: Array) -> Array:
        """Points (K, 3) as kernels want them."""
        return np.ascontiguousarray(points - self.corner, np.float32)

    def ball(self) -> "Ball":
        size = len(self.order) + 1
        members, scratch = np.empty((2, size), np.uint32)
        return Ball(np.empty((3, size), np.float32), members, scratch, np.empty((MAX_RUNS + 1, 2), np.uint64))


class Ball(NamedTuple):
    """Room for the points round one centre."""

    offsets: Array  # (3, N + 1) from the centre
    members: Array  # (N + 1,) their sorted positions
    scratch: Array  # (N + 1,) uint32, free for other use between calls of `gather`
    runs: Array  # (MAX_RUNS + 1, 2) ranges of sorted points that cover the ball


def make_grid(points: Array, radius: float, cells_per_radius: int = CELLS_PER_RADIUS) -> Grid:
    """For finding which of the points (N, 3) lie within `radius` of a place."""
    columns = np.ascontiguousarray(points.T)
    corner = columns.min(axis=1)
    columns = (columns - corner[:, None]).astype(np.float32)
    sides = columns.max(axis=1)
    cell = float(radius / cells_per_radius)
    while np.prod(sides.astype(float) / cell + 1) > MAX_CELLS_PER_POINT * len(points):
        cell *= 1.25
    nx, ny, nz = (int(side) + 1 for side in sides / cell)
    i, j, k = (columns / cell).astype(np.uint32)
    order, starts = group_by((i * ny + j) * nz + k, nx * ny * nz)
    return Grid(
        columns.take(order, axis=1), order, starts, corner.astype(float), (nx, ny, nz), cell, float(radius)
    )


def densities(points: Array, radius: float) -> Array:
    """How many (N,) of the points (N, 3) lie within `radius` of each, itself included."""
    grid = make_grid(points, radius, cells_per_radius=1)
    counts = np.empty(len(points), np.float32)
    _count_neighbours(grid, np.empty((3, len(points) + BLOCK), np.float32), counts)
    return counts


@kernel
def gather(grid: Grid, centre: Vector, ball: Ball) -> int:
    """Fill the ball with the points within the radius, other than any at the centre, and count them."""
    xs, ys, zs, runs, members = grid.points[0], grid.points[1], grid.points[2], ball.runs, ball.members
    least, most = np.float32((COINCIDENT * grid.radius) ** 2), np.float32(grid.radius**2)
    inside, count = ball.scratch, np.uint64(0)
    # Three plain loops beat one: the first is vectorised, and only the points that pass reach the last.
    for run in range(_find_runs(grid, centre, runs)):
        begin, end = runs[run, 0], runs[run, 1]
        for i in range(begin, end):
            offset = minus((xs[i], ys[i], zs[i]), centre)
            square = dot(offset, offset)
            inside[i] = (square <= most) & (square > least)
        for i in range(begin, end):
            members[count] = i
            count += np.uint64(inside[i])
    dx, dy, dz = ball.offsets[0], ball.offsets[1], ball.offsets[2]
    for m in range(count):
        i = members[m]
        dx[m], dy[m], dz[m] = minus((xs[i], ys[i], zs[i]), centre)
    return int(np.int64(count))


@helper
def _find_runs(grid: Grid, centre: Vector, runs: Array) -> int:
    reach = grid.radius / grid.cell + SLACK
    x, y, z = centre[0] / grid.cell, centre[1] / grid.cell, centre[2] / grid.cell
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


@kernel
def _count_neighbours(grid: Grid, near: Array, counts: Array) -> None:
    """Cells are at least a radius wide, so a cell's points share their candidates: those of 27 cells."""
    points, starts, limit = grid.points, grid.starts, np.float32(grid.radius**2)
    for cell in range(len(starts) - 1):
        if starts[cell] == starts[cell + 1]:
            continue
        size = _copy_surroundings(grid, cell, near)
        for p in range(starts[cell], starts[cell + 1]):
            count = np.int32(0)
            for i in range(size):
                x, y, z = near[0, i] - points[0, p], near[1, i] - points[1, p], near[2, i] - points[2, p]
                count = np.int32(count + (x * x + y * y + z * z <= limit))
            counts[grid.order[p]] = count


@helper
def _copy_surroundings(grid: Grid, cell: int, near: Array) -> int:
    """Copy the points of a cell and its neighbours, padded to whole blocks with far ones, and count them."""
    nx, ny, nz = grid.cells
    x, y, z = cell // (ny * nz), cell // nz % ny, cell % nz
    size = np.uint64(0)
    for i in range(max(x - 1, 0), min(x + 2, nx)):
        for j in range(max(y - 1, 0), min(y + 2, ny)):
            column = (i * ny + j) * nz
            for p in range(grid.starts[column + max(z - 1, 0)], grid.starts[column + min(z + 2, nz)]):
                near[0, size], near[1, size], near[2, size] = (
                    grid.points[0, p],
                    grid.points[1, p],
                    grid.points[2, p],
                )
                size += np.uint64(1)
    while size % np.uint64(BLOCK):
        near[0, size] = near[1, size] = near[2, size] = np.inf
        size += np.uint64(1)
    return int(np.int64(size))
