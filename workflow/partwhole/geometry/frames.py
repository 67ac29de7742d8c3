"""Directions, rotations and sets of axes."""

import numpy as np

from partwhole.arrays import Array


def unit(vectors: Array) -> Array:
    """Vectors (..., D) scaled to length 1; zero stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def axes_towards(directions: Array) -> Array:
    """Right-handed axes (..., 3, 3) whose last row is along each direction (..., 3)."""
    w = unit(directions)
    u = unit(np.cross(np.eye(3)[np.abs(w).argmin(axis=-1)], w))
    return np.stack([u, np.cross(w, u), w], axis=-2)


def fibonacci_directions(count: int) -> Array:
    """Unit vectors (count, 3) spread evenly over the sphere."""
    steps = np.arange(count) + 0.5
    z = 1 - 2 * steps / count
    turn = np.pi * (1 + np.sqrt(5)) * steps
    return np.column_stack([np.sqrt(1 - z**2) * np.cos(turn), np.sqrt(1 - z**2) * np.sin(turn), z])


def random_rotation(rng: np.random.Generator) -> Array:
    """A uniformly distributed rotation (3, 3)."""
    q, r = np.linalg.qr(rng.normal(size=(3, 3)))
    q *= np.sign(np.diag(r))
    return q * np.sign(np.linalg.det(q))


def principal_axes(covariance: Array) -> Array:
    """Right-handed axes (..., 3, 3), as rows, by falling variance."""
    axes = np.linalg.eigh(covariance)[1].swapaxes(-1, -2)[..., ::-1, :]
    return axes * np.sign(np.linalg.det(axes))[..., None, None]
