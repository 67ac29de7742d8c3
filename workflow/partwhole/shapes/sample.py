"""Random points on a surface."""

import numpy as np

from partwhole.arrays import Array
from partwhole.jit import kernel
from partwhole.shapes.shape import Shape


def sample_surface(mesh: Shape, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Points (count, 3), uniform by area, and the unit normals (count, 3) of their faces. Needs some area."""
    # Sums of exponentials are sorted uniform numbers, so one pass over the faces places them all.
    draws = rng.exponential(size=count + 1).cumsum()
    return _place(
        mesh.vertices, mesh.faces, mesh.area_vectors(), draws[:-1] / draws[-1], rng.random((count, 2))
    )


@kernel
def _place(vertices: Array, faces: Array, vectors: Array, draws: Array, spots: Array) -> tuple[Array, Array]:
    areas = np.sqrt(vectors[:, 0] ** 2 + vectors[:, 1] ** 2 + vectors[:, 2] ** 2)
    ends = areas.cumsum()
    points, normals = np.empty((len(draws), 3)), np.empty((len(draws), 3))
    f = 0
    for i in range(len(draws)):
        while f < len(faces) - 1 and ends[f] <= draws[i] * ends[-1]:
            f += 1
        root, side = np.sqrt(spots[i, 0]), spots[i, 1]
        for axis in range(3):
            a, b, c = vertices[faces[f, 0], axis], vertices[faces[f, 1], axis], vertices[faces[f, 2], axis]
            points[i, axis] = (1 - root) * a + root * ((1 - side) * b + side * c)
            normals[i, axis] = vectors[f, axis] / areas[f]
    return points, normals
