"""Bringing a raw point cloud to a small, clean and even sample."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.neighbours import nearest_neighbours
from partwhole.geometry.points.normals import estimate_normals
from partwhole.geometry.scalar import distance, dot, minus, row
from partwhole.jit import kernel

NEIGHBOURS = 12
STRAY = 3.5  # times the usual distance to the last neighbour
MAX_APART, APART = 0.2, 0.15  # so much of a scan may lie beyond an empty shell, this thick against its radius
GOLDEN = (5**0.5 - 1) / 2


class Cloud(NamedTuple):
    points: Array  # (N, 3); any first few of them are spread over the whole
    weights: Array  # (N,) larger where points are sparse
    roughness: float  # how far points lie from the planes of their neighbours, where the surface is smooth


def spread_indices(total: int, count: int) -> Array:
    """Up to `count` distinct indices below `total`, ordered so that any first few are evenly spread."""
    ranks = _golden_ranks(min(count, total))
    return (2 * ranks + 1) * total // (2 * len(ranks))


@lru_cache(16)
def _golden_ranks(count: int) -> Array:
    return ((np.arange(count) + 1) * GOLDEN % 1).argsort().argsort()


def thin(points: Array, count: int) -> Array:
    return points.take(spread_indices(len(points), count), axis=0)


def clean_cloud(points: Array, count: int) -> Cloud:
    """At most `count` of the points (N, 3), without strays, and weighted to even out their density."""
    points = thin(points, count)
    # Depth cameras write all their misses as one point.
    points = points[np.sort(np.unique((points - points[0]) @ [1, GOLDEN, np.pi], return_index=True)[1])]
    near = nearest_neighbours(
        points, NEIGHBOURS, np.linalg.svd(points[:64] - points[0], full_matrices=True)[2][2]
    )
    reach, roughness = _measure(points, near, estimate_normals(points, near[:256]))
    sparseness = reach / (np.sort(reach)[len(reach) // 2] or 1)
    kept = sparseness <= STRAY
    return Cloud(
        points[kept], sparseness[kept].clip(0.2, 2.0), float(np.sort(roughness)[int(0.3 * len(roughness))])
    )


def is_in_bulk(cloud: Cloud, points: Array) -> Array | None:
    """Which points (N, 3) belong with the bulk of their sample. None if no small piece of it lies apart."""
    centre = np.median(cloud.points, axis=0)
    distances = np.sort(np.linalg.norm(cloud.points - centre, axis=1))
    outer = distances[int((1 - MAX_APART) * len(distances)) :]
    gaps = np.flatnonzero(np.diff(outer) > APART * outer[0])
    if not len(gaps):
        return None
    return np.linalg.norm(points - centre, axis=1) < outer[gaps[0]] + APART / 2 * outer[0]


@kernel
def _measure(points: Array, near: Array, normals: Array) -> tuple[Array, Array]:
    """Each point's distance (N,) to its last neighbour, and its neighbours' spread (M,) along each normal."""
    reach, heights, roughness = np.empty(len(points)), np.empty(near.shape[1]), np.empty(len(normals))
    for i in range(len(points)):
        reach[i] = distance(row(points, i), row(points, near[i, -1]))
    for i in range(len(normals)):
        for k in range(len(heights)):
            heights[k] = dot(minus(row(points, near[i, k]), row(points, i)), row(normals, i))
        roughness[i] = heights.std()
    return reach, roughness
