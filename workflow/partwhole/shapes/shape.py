"""The Shape type."""

from dataclasses import dataclass, field

import numpy as np

from partwhole.arrays import Array

BLOCK = 8192  # faces whose corners fit in the processor's cache


@dataclass(frozen=True, eq=False)
class Shape:
    """A triangle mesh or, with no faces, a set of points: vertices (V, 3) and faces (F, 3)."""

    vertices: Array
    faces: Array = field(default_factory=lambda: np.empty((0, 3), np.int32))

    def __post_init__(self) -> None:
        # One layout everywhere, so that each kernel is compiled once.
        object.__setattr__(self, "vertices", np.require(self.vertices, np.float64, ["C", "W", "E"]))
        object.__setattr__(self, "faces", np.require(self.faces, np.int32, ["C", "W", "E"]))

    def area_vectors(self) -> Array:
        """Each face's normal times its area, (F, 3)."""
        vectors = np.empty(self.faces.shape)
        for start in range(0, len(vectors), BLOCK):
            a, b, c = (self.vertices.take(corner, axis=0) for corner in self.faces[start : start + BLOCK].T)
            vectors[start : start + BLOCK] = np.cross(b - a, c - a) / 2
        return vectors

    def face_areas(self) -> Array:
        """(F,)"""
        vectors = self.area_vectors()
        return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))

    def area(self) -> float:
        return float(self.face_areas().sum())

    def compact(self) -> "Shape":
        """The same mesh without the vertices that no face uses. Bare points are left as they are."""
        if not len(self.faces):
            return self
        used = np.zeros(len(self.vertices), bool)
        used[self.faces] = True
        if used.all():
            return self
        return Shape(self.vertices[used], (np.cumsum(used) - 1)[self.faces])

    def bounds(self) -> tuple[Array, Array]:
        """The lowest and highest corner, each (3,), of the box round the faces, or round bare points."""
        columns = self.compact().vertices.T
        return np.array([column.min() for column in columns]), np.array([column.max() for column in columns])

    def transformed(self, matrix: Array) -> "Shape":
        """Moved by a (4, 4) affine matrix."""
        return Shape(self.vertices @ matrix[:3, :3].T + matrix[:3, 3], self.faces)
