"""Clustering points of any dimension."""

import numpy as np

from partwhole.arrays import Array
from partwhole.jit import kernel

SPARE_DIMENSIONS, POWER_ITERATIONS = 4, 3  # for principal_coordinates: enough where variance falls off fast


def squared_distances(a: Array, b: Array) -> Array:
    """(N, D) and (M, D) -> (N, M)"""
    squares = a @ b.T
    squares *= -2
    squares += np.einsum("ij,ij->i", a, a)[:, None]
    squares += np.einsum("ij,ij->i", b, b)
    return np.maximum(squares, 0, out=squares)


def principal_coordinates(points: Array, count: int) -> Array:
    """Points (N, D) along their `count` axes of most variance, by subspace iteration (Halko et al., 2011)."""
    centred = points - points.mean(axis=0)
    basis = np.random.default_rng(0).normal(size=(len(points), count + SPARE_DIMENSIONS)).astype(points.dtype)
    for _ in range(POWER_ITERATIONS):
        basis = np.linalg.qr(centred @ (basis.T @ centred).T).Q
    reduced = basis.T @ centred
    variances, turn = np.linalg.eigh(reduced @ reduced.T)
    return (basis @ turn * np.sqrt(variances.clip(0)))[:, ::-1][:, :count].copy()


def adaptive_clusters(
    points: Array, join: float, separation: float, min_size: int, passes: int, keep_leftovers: bool = False
) -> Array:
    """Leow and Li (2004). The cluster (N,) of each of the points (N, D); -1 for one left in the pool.

    A pooled point joins a centre within `join`, or starts a cluster if none is within `separation`. After
    each pass, clusters under `min_size` go back to the pool.
    """
    # Distances to a mean follow from those between points, so the points' dimension costs nothing further.
    squares = squared_distances(points, points).astype(np.float32)
    to_centres = np.empty_like(squares)  # [cluster, point], squared
    labels, pool, count = np.full(len(points), -1), np.arange(len(points)), 0
    for _ in range(passes):
        count = _assign(squares, float(join**2), float(separation**2), pool, to_centres, count, labels)
        sizes = np.bincount(labels + 1, minlength=count + 1)[1:]
        survives = sizes >= min_size
        dissolved = np.flatnonzero((labels >= 0) & ~survives[labels])
        dissolved = dissolved[np.argsort(labels[dissolved], kind="stable")]
        pool = np.concatenate([pool[labels[pool] < 0], dissolved])
        labels[dissolved] = -1
        labels = np.where(labels >= 0, survives.cumsum()[labels] - 1, -1)
        count = int(survives.sum())
        to_centres[:count] = 0
        _move_centres(squares, labels, sizes[survives], to_centres)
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


@kernel
def _move_centres(squares: Array, labels: Array, sizes: Array, to_centres: Array) -> None:
    """Add to rows of zeros each point's mean square to a cluster's members, less those members' variance."""
    for member in range(len(labels)):
        if labels[member] >= 0:
            sums, share = to_centres[labels[member]], np.float32(1 / sizes[labels[member]])
            for other in range(len(labels)):
                sums[other] += share * squares[member, other]
    for cluster in range(len(sizes)):
        variance = 0.0
        for member in range(len(labels)):
            variance += (
                to_centres[cluster, member] / (2 * sizes[cluster]) if labels[member] == cluster else 0.0
            )
        for other in range(len(labels)):
            to_centres[cluster, other] -= variance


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
