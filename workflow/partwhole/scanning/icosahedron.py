"""The 20 viewpoints of the benchmark's Algorithm 1."""

from itertools import combinations

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import unit

PHI = (1 + 5**0.5) / 2
VERTICES = np.array([np.roll([0, a, b], shift) for shift in range(3) for a in (-1, 1) for b in (-PHI, PHI)])
_ADJACENT = np.isclose(np.linalg.norm(VERTICES[:, None] - VERTICES, axis=2), 2)
FACES = np.array(
    [(a, b, c) for a, b, c in combinations(range(12), 3) if _ADJACENT[[a, b, c], [b, c, a]].all()]
)


def face_axes(corners: Array) -> Array:
    """The raster's axes u, v and w, as rows (3, 3), for a face's corners (3, 3). w points outwards."""
    centre = corners.mean(axis=0)
    u, v = unit(corners[2] - corners[1]), unit(corners[0] - centre)
    w = np.cross(u, v)
    return np.array([u, v, w] if centre @ w >= 0 else [-u, v, -w])


def spread_faces(count: int) -> list[int]:
    """Face numbers, in rising order, each chosen to lie far from those chosen before it."""
    directions = unit(VERTICES[FACES].sum(axis=1))
    # Opposite faces see the same outline, so opposite counts as near, though less near than the same.
    cosines = directions @ directions.T
    crowding = np.exp(8 * np.maximum(cosines, -0.9 * cosines)).round(6)
    chosen = [0]
    while len(chosen) < count:
        scores = crowding[chosen].sum(axis=0).round(3)
        scores[chosen] = np.inf
        chosen.append(int(scores.argmin()))
    return sorted(chosen)
