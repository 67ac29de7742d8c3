"""Finding the table under a scanned object."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import principal_axes, unit
from partwhole.geometry.points.cloud import Cloud

TRIALS = 128
MIN_SHARE = 0.1  # of the scan's points, on the table
MIN_OBJECT_POINTS = 30


class Table(NamedTuple):
    above: Array  # (N, 3) the points that stand on it
    surrounds: bool  # it reaches past them as a table would, so it is hardly part of the object


def find_table(points: Array, cloud: Cloud) -> Table | None:
    """The largest plane in `cloud`, a sample of points (N, 3), if the rest lie mostly on one side of it."""
    sample = cloud.points[:512]
    radius = np.sqrt(sample.var(axis=0).sum())
    a, b, c = sample[np.random.default_rng(0).integers(len(sample), size=(3, TRIALS))]
    normals = unit(np.cross(b - a, c - a))
    tolerance = 3 * cloud.roughness + 0.004 * radius
    near = np.abs(normals @ sample.T - (normals * a).sum(axis=1, keepdims=True)) < tolerance
    near[~normals.any(axis=1)] = False  # three points in line
    flat = sample[near[near.sum(axis=1).argmax()]]
    for _ in range(3):
        if len(flat) < max(MIN_SHARE * len(sample), 3):
            return None
        centre = flat.mean(axis=0)
        axes = principal_axes((flat - centre).T @ (flat - centre))
        heights = (cloud.points - centre) @ axes[2]
        # The plane's own noise: for a normal distribution this is about 3.5 standard deviations.
        margin = (
            5 * np.median(np.sort(np.abs(heights))[: max((np.abs(heights) < 2 * tolerance).sum(), 1)])
            + 0.001 * radius
        )
        flat = cloud.points[np.abs(heights) < min(margin, 2 * tolerance)]
    side = 1 if (heights > margin).sum() >= (heights < -margin).sum() else -1
    standing = (cloud.points[side * heights > margin] - centre) @ axes.T
    if len(standing) < max(3, 2 * (side * heights < -margin).sum()) or len(flat) < 3:
        return None
    above = points[side * (points @ axes[2] - centre @ axes[2]) > margin]
    if len(above) < MIN_OBJECT_POINTS:
        return None
    low, high = np.quantile(standing, [0.02, 0.98], axis=0)
    near_edge, far_edge = np.quantile((flat - centre) @ axes[:2].T, [0.01, 0.99], axis=0)
    size = (high - low).max()
    # The object's own shadow may hide the table on one side.
    clear_sides = (np.concatenate([low[:2] - near_edge, far_edge - high[:2]]) > 0.1 * size).sum()
    return Table(above, bool(clear_sides >= 3 and np.abs(standing[:, 2]).max() > 0.05 * size))
