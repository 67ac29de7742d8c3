"""Mending a scan's mesh: repeated faces, triangular holes and winding."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.buckets import group_by
from partwhole.geometry.scalar import corners, cross, dot, minus
from partwhole.jit import helper, kernel


class Edges(NamedTuple):
    """Each face's three edges (3 F,), sorted by their lower end. Those from v are starts[v]:starts[v + 1]."""

    starts: Array
    high: Array  # the other end
    opposite: Array  # the face's third corner
    face: Array


def fill_triangular_holes(faces: Array, vertex_count: int) -> Array:
    """Faces (F, 3) without repeats, then a new face in each hole that has three border edges."""
    edges = _sorted_edges(faces, vertex_count)
    repeated, border = np.zeros(len(faces), bool), np.zeros(faces.size, bool)
    _mark_repeats_and_borders(edges, repeated, border)
    patches = np.array(_find_holes(edges, border), np.int32).reshape(-1, 3)
    return np.concatenate([faces.compress(~repeated, axis=0), patches], dtype=np.int32)


@kernel
def face_towards(points: Array, faces: Array, direction: Array) -> None:
    """Rewind faces (F, 3) in place, so that no normal points against `direction` (3,)."""
    for f in range(len(faces)):
        a, b, c = corners(points, faces, f)
        away = dot(cross(minus(b, a), minus(c, a)), (direction[0], direction[1], direction[2])) < 0
        faces[f, 1], faces[f, 2] = (faces[f, 2], faces[f, 1]) if away else (faces[f, 1], faces[f, 2])


def _sorted_edges(faces: Array, vertex_count: int) -> Edges:
    first, second, third = (faces.take(np.roll([0, 1, 2], -turn), axis=1).ravel() for turn in range(3))
    order, starts = group_by(np.minimum(first, second), vertex_count)
    return Edges(starts, np.maximum(first, second).take(order), third.take(order), order // 3)


@kernel
def _mark_repeats_and_borders(edges: Edges, repeated: Array, border: Array) -> None:
    """Flag the faces (F,) that repeat an earlier one, then the edges (3 F,) that no other face shares."""
    starts, high, opposite, face = edges
    for v in range(len(starts) - 1):
        for i in range(starts[v], starts[v + 1]):
            for j in range(starts[v], i):
                if (high[i] == high[j]) & (opposite[i] == opposite[j]):
                    repeated[face[i]] = True
    for v in range(len(starts) - 1):
        for i in range(starts[v], starts[v + 1]):
            users = 0
            for j in range(starts[v], starts[v + 1]):
                users += (high[i] == high[j]) & ~repeated[face[j]]
            border[i] = (users == 1) & ~repeated[face[i]]


@kernel
def _find_holes(edges: Edges, border: Array) -> list[tuple[int, int, int]]:
    """Each a < b < c whose three edges are on the border, unless that is because they make a lone face."""
    starts, high, opposite, _ = edges
    holes = []
    for a in range(len(starts) - 1):
        for ab in range(starts[a], starts[a + 1]):
            if not border[ab]:
                continue
            for ac in range(starts[a], starts[a + 1]):
                b, c = high[ab], high[ac]
                if border[ac] and b < c and c != opposite[ab] and _is_border(edges, border, b, c):
                    holes.append((a, b, c))
    return holes


@helper
def _is_border(edges: Edges, border: Array, low: int, high: int) -> bool:
    found = False
    for i in range(edges.starts[low], edges.starts[low + 1]):
        found |= border[i] & (edges.high[i] == high)
    return found
