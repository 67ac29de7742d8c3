"""Exact nearest neighbours within a range scan.

Seen from its scanner, a scan is one layer of points. A flat grid across the line of sight therefore
prunes as well as a tree does, and each of its rows is one run of memory.
"""

import math
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import axes_towards
from partwhole.geometry.points.buckets import group_by
from partwhole.jit import helper, kernel

# These set only the speed.
CELLS_PER_POINT = 2
MARGIN = 1.35  # on the previous point's squared radius, so that the first guess usually holds enough points
GROWTH = 1.8  # of a squared radius that held too few
MAX_JUMP = 4  # a squared radius this many times the one before is a stray point's, and no guide to the next
NARROWINGS = 12  # tries at most, since ties may never come apart
LANES = 32  # candidates are ranked in blocks of this many
LAST_KEY = np.iinfo(np.int64).max


class FlatGrid(NamedTuple):
    points: Array  # (N, 3) sorted by cell
    order: Array  # (N,) each sorted point's original index
    starts: Array  # where each cell's points begin, row by row
    rows: int
    columns: int
    cell: float  # its side


def nearest_neighbours(points: Array, count: int, direction: Array) -> Array:
    """For points (N, 3), the indices (N, min(count, N)) of each one's nearest, by distance, itself included.

    `direction` (3,) is the line of sight. It affects only the speed, and the order of exact ties.
    """
    points = np.ascontiguousarray(points, np.float64)
    if not len(points):
        return np.empty((0, 0), np.int32)
    flat = axes_towards(direction)[:2] @ points.T
    flat -= flat.min(axis=1, keepdims=True)
    width, height = flat.max(axis=1)
    cells = CELLS_PER_POINT * len(points)
    cell = max(math.sqrt(width * height / cells), (width + height) / cells) or 1.0
    cell = max(cell, 1e-150)  # its square must not vanish, or the search would never widen
    flat /= cell
    rows, columns = (int(extent) + 1 for extent in flat.max(axis=1))
    row, column = flat.astype(np.uint32)
    order, starts = group_by(row * columns + column, rows * columns)
    grid = FlatGrid(points.take(order, axis=0), order, starts, rows, columns, float(cell))
    return _search(grid, points, flat, min(count, len(points)))


@kernel
def _search(grid: FlatGrid, points: Array, flat: Array, count: int) -> Array:
    """`flat` (2, N) holds each point's place on the grid, in cells."""
    placed, order, starts, rows, columns, cell = grid
    n = len(points)
    result = np.empty((n, count), np.int32)
    squares, found = np.empty(n + LANES), np.empty(n + 1, np.uint32)
    keys, ranked = squares.view(np.int64), np.empty(count + 1, np.uint32)
    last = before = cell * cell * count
    for i in range(n):
        x, y, z, row, column = points[i, 0], points[i, 1], points[i, 2], flat[0, i], flat[1, i]
        # Neighbouring points have alike neighbourhoods, so the first guess at the radius usually holds.
        limit = max(MARGIN * min(last, MAX_JUMP * before), 1e-6 * cell * cell)
        while True:
            reach = math.sqrt(limit) / cell + 1e-6
            left, right = int(max(column - reach, 0.0)), int(min(column + reach, columns - 1))
            m = 0
            for r in range(int(max(row - reach, 0.0)), int(min(row + reach, rows - 1)) + 1):
                begin, end = starts[r * columns + left], starts[r * columns + right + 1]
                for j in range(np.uint64(begin), np.uint64(end)):
                    square = (placed[j, 0] - x) ** 2 + (placed[j, 1] - y) ** 2 + (placed[j, 2] - z) ** 2
                    squares[np.uint64(m)], found[np.uint64(m)] = square, j
                    m += square <= limit
            if m >= count:
                break
            limit *= GROWTH
        _rank(keys, _narrow(squares, found, m, count, limit), ranked)
        for k in range(count):
            result[i, k] = order[found[ranked[k]]]
        before, last = last, squares[ranked[count - 1]]
    return result


@helper
def _narrow(squares: Array, found: Array, m: int, count: int, high: float) -> int:
    """Drop far candidates while there are many more than `count`, since ranking is quadratic."""
    low = 0.0
    wanted = max(LANES, count + count // 2)
    for _ in range(NARROWINGS):
        if m <= wanted:
            break
        limit = max(high * (count + wanted) / (2 * m), (low + high) / 2)
        kept = 0
        for j in range(m):
            kept += squares[j] <= limit
        if kept < count:
            low = limit
            continue
        slot = np.uint64(0)
        for j in range(m):
            square = squares[j]
            squares[slot], found[slot] = square, found[j]
            slot += np.uint64(square <= limit)
        m, high = kept, limit
    return m


@helper
def _rank(keys: Array, m: int, ranked: Array) -> None:
    """Sort by counting smaller keys, which needs no branch. The last slot of `ranked` takes the rest."""
    # Positive floats order as their bits do. The position in the lowest bits makes every key distinct.
    mask = LANES - 1
    while mask < m - 1:
        mask = 2 * mask + 1
    for j in range(m):
        keys[j] = keys[j] & ~mask | j
    blocks = (m + LANES - 1) // LANES
    for j in range(m, blocks * LANES):
        keys[np.uint64(j)] = LAST_KEY
    for j in range(m):
        key, rank = keys[j], 0
        for other in range(blocks * LANES):
            rank += keys[other] < key
        ranked[np.uint64(min(rank, len(ranked) - 1))] = j
