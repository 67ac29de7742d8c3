"""Joining and adding vertices, for methods that walk over them. The surface stays where it is."""

import numpy as np

from partwhole.arrays import Array
from partwhole.shapes.shape import Shape

WELD_TOLERANCE = 1e-7  # of the model's size: about the rounding of a float32
LONG_EDGE = 0.7  # of the longest. Splitting all of these in one pass saves passes, and keeps faces plump


def weld(mesh: Shape) -> Shape:
    """Join coincident vertices, and drop the faces that then repeat or have no area."""
    cells = np.round(mesh.vertices / (WELD_TOLERANCE * np.abs(mesh.vertices).max())).astype(np.int64)
    _, first, merged = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    faces = merged[mesh.faces]
    faces = faces[np.sort(distinct_faces(faces))]
    solid = Shape(mesh.vertices[first], faces).face_areas() > 0
    return Shape(mesh.vertices[first], faces[solid]).compact() if solid.any() else mesh


def distinct_faces(faces: Array) -> Array:
    """The index of the first of each set of faces (F, 3) with the same corners."""
    return np.unique(np.sort(faces), axis=0, return_index=True)[1]


def split_long_edges(mesh: Shape, vertex_count: int) -> Shape:
    """Halve the longest edges until there are `vertex_count` vertices. The surface does not change."""
    while (wanted := vertex_count - len(mesh.vertices)) > 0:
        ends = np.sort(np.stack([mesh.faces, np.roll(mesh.faces, -1, axis=1)], axis=2)).astype(np.int64)
        keys, edge_of = np.unique(ends[..., 0] * vertex_count + ends[..., 1], return_inverse=True)
        a, b = (mesh.vertices[end] for end in np.divmod(keys, vertex_count))
        lengths = np.linalg.norm(a - b, axis=1)
        long_edges = np.count_nonzero(lengths >= LONG_EDGE * lengths.max())
        split = np.argsort(-lengths, kind="stable")[: min(wanted, int(long_edges))]
        middle = np.full(len(keys), -1)
        middle[split] = len(mesh.vertices) + np.arange(len(split))
        faces = _bisect(mesh.faces, middle[edge_of])
        mesh = Shape(np.vstack([mesh.vertices, (a[split] + b[split]) / 2]), faces)
    return mesh


def _bisect(faces: Array, middles: Array) -> Array:
    """`middles` (F, 3) is the new vertex on the edge after each corner, or -1. The lowest is cut first."""
    done = []
    while len(faces):
        whole = (middles < 0).all(axis=1)
        done.append(faces[whole])
        faces, middles = faces[~whole], middles[~whole]
        first_cut = np.where(middles < 0, np.inf, middles).argmin(axis=1)
        turn = (first_cut[:, None] + np.arange(3)) % 3  # so that the cut is on the edge a b
        (a, b, c), (ab, bc, ca) = (np.take_along_axis(array, turn, axis=1).T for array in (faces, middles))
        none = np.full(len(faces), -1)
        faces = np.hstack([[a, ab, c], [ab, b, c]]).T
        middles = np.hstack([[none, none, ca], [none, bc, none]]).T
    return np.concatenate(done)
