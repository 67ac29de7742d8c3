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
    # Distances to a mean follow from those between points, so the points' dimension costs nothing further.
    squares = squared_distances(points, points).astype(np.float64)
    to_centres = np.empty_like(squares)  # [cluster, point], squared
    labels, pool, count = np.full(len(points), -1), np.arange(len(points)), 0
    for _ in range(passes):
        count = _assign(squares, join**2, separation**2, pool, to_centres, count, labels)
        survives = np.bincount(labels + 1, minlength=count + 1)[1:] >= min_size
        dissolved = np.flatnonzero((labels >= 0) & ~survives[labels])
        dissolved = dissolved[np.argsort(labels[dissolved], kind="stable")]
        pool = np.concatenate([pool[labels[pool] < 0], dissolved])
        labels[dissolved] = -1
        labels = np.where(labels >= 0, survives.cumsum()[labels] - 1, -1)
        count = int(survives.sum())
        for cluster in range(count):
            members = np.flatnonzero(labels == cluster)
            to_members = squares[members].mean(axis=0)
            to_centres[cluster] = to_members - to_members[members].mean() / 2
    if keep_leftovers and count:
        labels[pool] = to_centres[:count, pool].argmin(axis=0)
    return labels


@kernel
def _assign(
    squares: Array, join: float, separation: float, pool: Array, to_centres: Array, count: int, labels: Array
) -> int:
    """One sweep of the pool, with squared thresholds. Gives the new number of clusters."""
    for point in pool:
        nearest, least = 0, np.inf
        for cluster in range(count):
            if to_centres[cluster, point] < least:
                nearest, least = cluster, to_centres[cluster, point]
        if least >= separation:
            for other in range(len(squares)):
                to_centres[count, other] = squares[point, other]
            labels[point] = count
            count += 1
        elif least <= join:
            labels[point] = nearest
    return count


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
