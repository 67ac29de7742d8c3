"""Fast point feature histograms (Rusu et al., 2009), as PCL computes them."""

import math

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.grid import Grid, gather, make_grid, workspace
from partwhole.geometry.scalar import Vector, cross, dot, fast_atan2, row
from partwhole.jit import helper, vector_kernel

BINS = 11


def fpfh(points: Array, normals: Array, keypoints: Array, radius: float) -> Array:
    """Histograms (K, 3 x 11), each summing to 100, at keypoints (K, 3) among points with normals (N, 3).

    Neighbours count by inverse squared distance, and a point at the keypoint itself is left out.
    """
    grid = make_grid(points, radius)
    sums = _weighted_sums(grid, normals[grid.order], keypoints).reshape(-1, 3, BINS)
    totals = sums.sum(axis=2, keepdims=True)
    return (100 * sums / np.where(totals > 0, totals, 1)).reshape(-1, 3 * BINS).astype(np.float32)


@vector_kernel
def _weighted_sums(grid: Grid, normals: Array, keypoints: Array) -> Array:
    runs, offsets, found = workspace(grid)
    needed = np.zeros(len(normals), np.bool_)
    for k in range(len(keypoints)):
        needed[found[: gather(grid, row(keypoints, k), runs, offsets, found)]] = True

    simple = np.zeros((len(normals), 3 * BINS))
    others, codes = np.empty_like(offsets), np.empty(len(found), np.uint32)
    counts = np.empty((2, 3, BINS + 1), np.int32)
    for p in range(len(needed)):
        if not needed[p]:
            continue
        count = gather(grid, (grid.x[p], grid.y[p], grid.z[p]), runs, offsets, found)
        for i in range(count):
            others[0, i], others[1, i], others[2, i] = row(normals, found[i])
        normal = row(normals, p)
        for i in range(count):
            offset = offsets[0, i], offsets[1, i], offsets[2, i]
            codes[i] = _pair_bins(offset, normal, (others[0, i], others[1, i], others[2, i]))
        # Alternate between two tables: on smooth surfaces one pair after another hits the same counter.
        counts[:] = 0
        for i in range(count):
            for angle in range(3):
                counts[i & 1, angle, (codes[i] >> 8 * angle) & 255] += 1
        for angle in range(3):
            for b in range(BINS):
                simple[p, angle * BINS + b] = (counts[0, angle, b] + counts[1, angle, b]) / max(count, 1)

    sums = np.zeros((len(keypoints), 3 * BINS))
    for k in range(len(keypoints)):
        for i in range(gather(grid, row(keypoints, k), runs, offsets, found)):
            weight = 1 / (offsets[0, i] ** 2 + offsets[1, i] ** 2 + offsets[2, i] ** 2)
            for b in range(3 * BINS):
                sums[k, b] += weight * simple[found[i], b]
    return sums


@helper
def _pair_bins(offset: Vector, ours: Vector, theirs: Vector) -> int:
    """A pair's three bins, a byte each. A pair whose angles are undefined gets the spare bin, BINS."""
    scale = 1 / math.sqrt(dot(offset, offset))
    a, b, between = scale * dot(offset, ours), scale * dot(offset, theirs), dot(ours, theirs)
    # The source is the point whose normal is nearer to the line between them.
    source, target = (-b, -a) if abs(a) < abs(b) else (a, b)
    sine = math.sqrt(max(1 - source * source, 1e-30))
    first = fast_atan2(target - source * between, sine * between) / math.pi
    second = scale * dot(cross(offset, ours), theirs) / sine
    return _bin(first) | _bin(second) << 8 | _bin(source) << 16 if sine > 1e-7 else BINS * 0x010101


@helper
def _bin(value: float) -> int:
    """For a value from -1 to 1."""
    return int(min(max((value + 1) * (BINS / 2), 0.0), BINS - 1.0))
