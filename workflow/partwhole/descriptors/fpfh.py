"""Fast point feature histograms (Rusu et al., 2009), as PCL computes them."""

import numpy as np

from partwhole.arrays import Array
from partwhole.descriptors.angles import ONE, TINY, ZERO, half_turns, single
from partwhole.geometry.points.grid import Ball, Grid, gather, make_grid
from partwhole.geometry.scalar import Vector, cross, dot, row
from partwhole.jit import helper, vector_kernel

BINS = 11  # for each of a pair's three angles, as in PCL
TALLIES = 2  # a power of two
MIN_SINE = single(1e-4)  # between a normal and the line to its partner. Below it the angles are undefined


def fpfh(points: Array, normals: Array, keypoints: Array, radius: float, support_angle: float = 180) -> Array:
    """Histograms (K, 3 x 11), each summing to 100, at keypoints (K, 3) among points with normals (N, 3).

    Neighbours count by inverse squared distance, and a point at the keypoint itself is left out. So is
    a pair whose normals are more than `support_angle` degrees apart; PCL has no such limit.
    """
    grid = make_grid(points, radius)
    places, ball = grid.places(keypoints), grid.ball()
    simple = np.zeros((len(points), 3 * (BINS + 1)), np.float32)
    tallies = np.zeros((TALLIES, simple.shape[1]), np.int32)
    normals = normals[grid.order].astype(np.float32)
    min_cosine = single(np.cos(np.radians(support_angle)) if support_angle < 180 else -np.inf)
    _simple_histograms(grid, normals, min_cosine, ball, np.empty_like(ball.offsets), tallies, simple)
    sums = np.zeros((len(keypoints), simple.shape[1]), np.float32)
    _weighted_sums(grid, simple, places, ball, sums)
    sums = sums.reshape(-1, 3, BINS + 1)[..., :BINS]
    totals = sums.sum(axis=2, keepdims=True)
    return (100 * sums / np.where(totals > 0, totals, 1)).reshape(-1, 3 * BINS)


@vector_kernel
def _simple_histograms(
    grid: Grid, normals: Array, min_cosine: float, ball: Ball, theirs: Array, tallies: Array, simple: Array
) -> None:
    """Each point's SPFH: the shares of its neighbours in each angle's bins, and then in a spare one."""
    xs, ys, zs, codes = ball.offsets[0], ball.offsets[1], ball.offsets[2], ball.scratch
    nx, ny, nz = theirs[0], theirs[1], theirs[2]
    for p in range(len(normals)):
        count = gather(grid, (grid.points[0, p], grid.points[1, p], grid.points[2, p]), ball)
        for i in range(count):
            nx[i], ny[i], nz[i] = row(normals, ball.members[i])
        ours = row(normals, p)
        for i in range(count):
            codes[i] = _pair_bins((xs[i], ys[i], zs[i]), ours, (nx[i], ny[i], nz[i]), min_cosine)
        # Take turns among tallies: on a smooth surface one pair after another hits the same counter.
        for i in range(count):
            for angle in range(3):
                tallies[i & (TALLIES - 1), np.uint32(angle * (BINS + 1) + (codes[i] >> 8 * angle & 255))] += 1
        share = ONE / single(max(count, 1))
        for tally in range(TALLIES):
            for b in range(3 * (BINS + 1)):
                simple[p, b] += share * single(tallies[tally, b])
                tallies[tally, b] = 0


@vector_kernel
def _weighted_sums(grid: Grid, simple: Array, keypoints: Array, ball: Ball, sums: Array) -> None:
    for k in range(len(keypoints)):
        for i in range(gather(grid, row(keypoints, k), ball)):
            offset = ball.offsets[0, i], ball.offsets[1, i], ball.offsets[2, i]
            weight, member = ONE / dot(offset, offset), ball.members[i]
            for b in range(3 * (BINS + 1)):
                sums[k, b] += weight * simple[member, b]


@helper
def _pair_bins(offset: Vector, ours: Vector, theirs: Vector, min_cosine: float) -> int:
    """The bins of a pair's three Darboux angles, a byte each. If it does not count, the spare bin."""
    scale = ONE / np.sqrt(dot(offset, offset))
    a, b, between = scale * dot(offset, ours), scale * dot(offset, theirs), dot(ours, theirs)
    # The source is the point whose normal is nearer to the line between them.
    source, target = (-b, -a) if abs(a) < abs(b) else (a, b)
    sine = np.sqrt(max(ONE - source * source, TINY))
    first = half_turns(target - source * between, sine * between)
    second = scale * dot(cross(offset, ours), theirs) / sine
    counts = (sine > MIN_SINE) & (between >= min_cosine)
    return _bin(first) | _bin(second) << 8 | _bin(source) << 16 if counts else BINS * 0x010101


@helper
def _bin(value: float) -> int:
    """For a value from -1 to 1."""
    return int(np.int32(min(max((value + ONE) * single(BINS / 2), ZERO), single(BINS - 1))))
