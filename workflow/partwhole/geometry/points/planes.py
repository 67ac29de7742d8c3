"""Finding the table under a scanned object."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import principal_axes
from partwhole.geometry.points.cloud import Cloud
from partwhole.geometry.scalar import cross, dot, minus, row
from partwhole.jit import vector_kernel

SAMPLE_POINTS, TRIALS, REFITS = 512, 128, 3
TRIPLES = np.random.default_rng(0).random((TRIALS, 3))  # the same trials for every scan
MIN_SHARE = 0.1  # of the scan's points, on the table
ROUGHNESSES, FLATNESS = 3.0, 0.004  # how far a table's points may lie from it: in roughnesses, plus in radii
MEDIANS, MIN_MARGIN = 5.0, 0.001  # for normal noise, 5 median distances are 3.4 standard deviations
CLEARANCE = 0.1  # of the object's size, by which a table reaches past it


class Table(NamedTuple):
    normal: Array  # (3,) unit, towards what stands on it
    offset: float  # normal . x for its points x
    surrounds: bool  # it reaches past what stands on it, so it is hardly a face of the object
    margin: float  # how far its own noise reaches

    def heights(self, points: Array) -> Array:
        return points @ self.normal - self.offset


def find_table(cloud: Cloud) -> Table | None:
    """The largest plane, by RANSAC and then least squares, if the other points lie mostly on one side."""
    sample = cloud.points[:SAMPLE_POINTS]
    radius = np.sqrt(sample.var(axis=0).sum())
    tolerance = ROUGHNESSES * cloud.roughness + FLATNESS * radius
    flat = sample[_largest_plane(sample, (TRIPLES * len(sample)).astype(np.int64), tolerance)]
    for _ in range(REFITS):
        if len(flat) < max(MIN_SHARE * len(sample), 3):
            return None
        centre = flat.mean(axis=0)
        axes = principal_axes((flat - centre).T @ (flat - centre))
        heights = cloud.points @ axes[2] - centre @ axes[2]
        distances = np.sort(np.abs(heights))
        margin = MEDIANS * distances[distances.searchsorted(2 * tolerance) // 2] + MIN_MARGIN * radius
        above, below = int((heights > margin).sum()), int((heights < -margin).sum())
        if max(above, below) < max(3, 2 * min(above, below)):
            return None
        flat = cloud.points.compress(np.abs(heights) < min(margin, 2 * tolerance), axis=0)
    if len(flat) < 3:
        return None
    side = 1 if above >= below else -1
    standing = cloud.points.compress(side * heights > margin, axis=0)
    surrounds = _surrounds(axes @ flat.T, axes @ standing.T)
    return Table(side * axes[2], side * float(centre @ axes[2]), surrounds, float(margin))


def _surrounds(flat: Array, standing: Array) -> bool:
    """For points (3, N) and (3, M) along the plane's axes. The object's shadow may hide one side."""
    (near_edge, far_edge), (low, high) = _ends(flat, 0.01), _ends(standing, 0.02)
    clearances = np.concatenate([(low - near_edge)[:2], (far_edge - high)[:2]])
    return bool(np.count_nonzero(clearances > CLEARANCE * (high - low).max()) >= 3)


def _ends(coordinates: Array, strays: float) -> tuple[Array, Array]:
    """The lowest and highest (3,) of coordinates (3, N), but for a share at each end."""
    ordered, skipped = np.sort(coordinates), int(strays * coordinates.shape[1])
    return ordered[:, skipped], ordered[:, -1 - skipped]


@vector_kernel
def _largest_plane(points: Array, triples: Array, tolerance: float) -> Array:
    """Which points (N, 3) lie on the plane, of those through triples (K, 3) of them, that holds the most."""
    best, most, near = np.zeros(len(points), np.bool_), 0, np.empty(len(points), np.bool_)
    for k in range(len(triples)):
        a, b, c = row(points, triples[k, 0]), row(points, triples[k, 1]), row(points, triples[k, 2])
        normal = cross(minus(b, a), minus(c, a))
        limit, count = tolerance * np.sqrt(dot(normal, normal)), 0
        for i in range(len(points)):
            near[i] = abs(dot(minus(row(points, i), a), normal)) < limit
            count += near[i]
        if count > most:
            best, near, most = near, best, count
    return best
