"""Mending a scan's mesh: repeated faces, triangular holes and winding."""

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.scalar import corners, cross, dot, minus
from partwhole.jit import helper, kernel


@kernel
def fill_triangular_holes(faces: Array, vertex_count: int) -> Array:
    """Faces (F, 3) without repeats, then a new face in each hole that has three border edges."""
    starts, edges = _group_edges(faces, vertex_count)
    repeated = np.zeros(len(faces), np.bool_)
    for v in range(vertex_count):
        for i in range(starts[v], starts[v + 1]):
            for j in range(starts[v], i):
                if (edges[i, 0] == edges[j, 0]) & (edges[i, 1] == edges[j, 1]):
                    repeated[edges[i, 2]] = True

    border = np.zeros(len(edges), np.bool_)
    for v in range(vertex_count):
        for i in range(starts[v], starts[v + 1]):
            users = 0
            for j in range(starts[v], starts[v + 1]):
                users += (edges[i, 0] == edges[j, 0]) & ~repeated[edges[j, 2]]
            border[i] = (users == 1) & ~repeated[edges[i, 2]]

    # Each hole a < b < c is found once, from a.
    patches = [
        (a, edges[i, 0], edges[j, 0])
        for a in range(vertex_count)
        for i in range(starts[a], starts[a + 1])
        if border[i]
        for j in range(starts[a], starts[a + 1])
        if border[j]
        and edges[j, 0] != edges[i, 1]
        and _has_border(starts, edges, border, edges[i, 0], edges[j, 0])
    ]
    result = np.empty((len(faces) + len(patches), 3), np.int32)
    count = 0
    for f in range(len(faces)):
        result[count, 0], result[count, 1], result[count, 2] = faces[f, 0], faces[f, 1], faces[f, 2]
        count += not repeated[f]
    for patch in patches:
        result[count, 0], result[count, 1], result[count, 2] = patch
        count += 1
    return result[:count]


@kernel
def face_towards(points: Array, faces: Array, direction: Array) -> None:
    """Rewind faces (F, 3) in place, so that no normal points against `direction` (3,)."""
    for f in range(len(faces)):
        a, b, c = corners(points, faces, f)
        away = dot(cross(minus(b, a), minus(c, a)), (direction[0], direction[1], direction[2])) < 0
        faces[f, 1], faces[f, 2] = (faces[f, 2], faces[f, 1]) if away else (faces[f, 1], faces[f, 2])


@kernel
def _group_edges(faces: Array, vertex_count: int) -> tuple[Array, Array]:
    """Edges (3 F, 3) as (higher end, opposite corner, face); those from v are starts[v]:starts[v + 1]."""
    starts = np.zeros(vertex_count + 2, np.uint32)
    for f in range(len(faces)):
        for k in range(3):
            starts[min(faces[f, k], faces[f, (k + 1) % 3]) + 2] += 1
    for v in range(1, len(starts)):
        starts[v] += starts[v - 1]
    edges = np.empty((3 * len(faces), 3), np.uint32)
    for f in range(len(faces)):
        for k in range(3):
            a, b = faces[f, k], faces[f, (k + 1) % 3]
            slot = starts[min(a, b) + 1]
            edges[slot, 0], edges[slot, 1], edges[slot, 2] = max(a, b), faces[f, (k + 2) % 3], f
            starts[min(a, b) + 1] += 1
    return starts, edges


@helper
def _has_border(starts: Array, edges: Array, border: Array, low: int, high: int) -> bool:
    found = False
    for i in range(starts[low], starts[low + 1]):
        found |= border[i] & (edges[i, 0] == high) & (low < high)
    return found
