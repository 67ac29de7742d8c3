"""Clustering points of any dimension."""

import numpy as np

from partwhole.arrays import Array
from partwhole.jit import kernel


def squared_distances(a: Array, b: Array) -> Array:
    """(N, D) and (M, D) -> (N, M)"""
    squares = a @ b.T
    squares *= -2
    squares += np.einsum("ij,ij->i", a, a)[:, None]
    squares += np.einsum("ij,ij->i", b, b)
    return np.maximum(squares, 0, out=squares)


def adaptive_clusters(
    points: Array, join: float, separation: float, min_size: int, passes: int, keep_leftovers: bool = False
) -> Array:
    """Leow and Li (2004). The cluster (N,) of each of the points (N, D); -1 for one left in the pool.

    A pooled point joins a centre within `join`, or starts a cluster if none is within `separation`. After
    each pass, clusters under `min_size` go back to the pool.
    """
    squares = squared_distances(points, points).astype(np.float64)
    return _cluster(squares, join**2, separation**2, min_size, passes, keep_leftovers)


@kernel
def _cluster(
    squares: Array, join: float, separation: float, min_size: int, passes: int, leftovers: bool
) -> Array:
    """Distances to a mean follow from those between points, so the points' dimension costs nothing here."""
    n = len(squares)
    to_centre = np.empty((n, n))  # [cluster, point]
    labels, pool, count = np.full(n, -1), np.arange(n), 0
    for _ in range(passes):
        for point in pool:
            nearest = to_centre[:count, point].argmin() if count else 0
            if not count or to_centre[nearest, point] >= separation:
                to_centre[count], labels[point] = squares[point], count
                count += 1
            elif to_centre[nearest, point] <= join:
                labels[point] = nearest
        waiting, kept = [point for point in pool if labels[point] < 0], 0
        for cluster in range(count):
            members = np.flatnonzero(labels == cluster)
            if len(members) < min_size:
                labels[members] = -1
                waiting.extend(members)
                continue
            labels[members] = kept
            mean = squares[members].sum(axis=0) / len(members)
            to_centre[kept] = mean - mean[members].mean() / 2
            kept += 1
        pool, count = np.array(waiting), kept
    if leftovers and count:
        for point in pool:
            labels[point] = to_centre[:count, point].argmin()
    return labels


def fuzzy_c_means(
    points: Array, count: int, rng: np.random.Generator, fuzziness: float, rounds: int, tolerance: float
) -> Array:
    """Centres (count, D) for points (N, D), starting from `count` of the points."""
    centres = rng.choice(points, count, replace=False)
    for _ in range(rounds):
        closeness = np.maximum(squared_distances(centres, points), 1e-12) ** (1 / (1 - fuzziness))
        weights = (closeness / closeness.sum(axis=0)) ** fuzziness
        centres, before = weights @ points / weights.sum(axis=1, keepdims=True), centres
        if np.abs(centres - before).max() < tolerance:
            break
    return centres
