"""Integrals over a mesh's surface."""

import math

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import principal_axes
from partwhole.geometry.scalar import Vector, corners, cross, dot, minus
from partwhole.jit import helper, kernel
from partwhole.shapes.shape import Shape

# For `is_even`. A mesh's effective number of faces is Kish's, with their areas as weights.
MIN_EFFECTIVE_SHARE, MIN_EFFECTIVE_FACES = 1 / 3, 500
MIN_MESHED = 0.9  # of the vertices. A scan that was only partly meshed has more to say in its points


def surface_axes(mesh: Shape) -> tuple[Array, Array]:
    """Continuous PCA: the surface's centre (3,) and its principal axes (3, 3), as rows. Needs some area."""
    origin = mesh.vertices[mesh.faces[0, 0]]
    first, second = np.zeros(3), np.zeros((3, 3))
    area = _add_moments(mesh.vertices - origin, mesh.faces, first, second)
    centre = first / (3 * area)
    covariance = second / (12 * area) - np.outer(centre, centre)
    return origin + centre, principal_axes(covariance)


def canonical_pose(mesh: Shape) -> Shape:
    """The mesh in Vranic's frame, which undoes any shift, rotation, mirroring and scale.

    Each principal axis points to the heavier side, and the mean distance from the centre is 1.
    """
    centre, axes = surface_axes(mesh)
    vertices = (mesh.vertices - centre) @ axes.T
    lean, distance = _lean(vertices, mesh.faces)
    return Shape(vertices * (np.where(lean < 0, -1, 1) / distance), mesh.faces)


@kernel
def area_exceeds(vertices: Array, faces: Array, least: float) -> bool:
    """Stops at the face that settles it, which is usually the first."""
    total = 0.0
    for f in range(len(faces)):
        total += _area(*corners(vertices, faces, f))
        if total > least:
            return True
    return False


@kernel
def is_even(vertices: Array, faces: Array) -> bool:
    """Whether a mesh's vertices stand for its surface: not if it is coarse, or few faces hold most area."""
    used, total, squares = np.zeros(len(vertices), np.bool_), 0.0, 0.0
    for f in range(len(faces)):
        area = _area(*corners(vertices, faces, f))
        total, squares = total + area, squares + area * area
        used[faces[f, 0]] = used[faces[f, 1]] = used[faces[f, 2]] = True
    needed = max(len(faces) * MIN_EFFECTIVE_SHARE, MIN_EFFECTIVE_FACES)
    return used.mean() < MIN_MESHED or total * total >= squares * needed


@kernel
def largest_faces(vertices: Array, faces: Array) -> Array:
    """The largest face (V,) at each vertex; -1 where none has any area."""
    largest, areas = np.full(len(vertices), -1), np.zeros(len(vertices))
    for f in range(len(faces)):
        area = _area(*corners(vertices, faces, f))
        for v in faces[f]:
            if area > areas[v]:
                largest[v], areas[v] = f, area
    return largest


@kernel
def _add_moments(vertices: Array, faces: Array, first: Array, second: Array) -> float:
    """Add 3 times the surface's integral of x, and 12 times that of x x^T, and give its area."""
    total = 0.0
    for f in range(len(faces)):
        a, b, c = corners(vertices, faces, f)
        area, sums = _area(a, b, c), (a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2])
        total += area
        for i in range(3):
            first[i] += area * sums[i]
            for j in range(3):
                second[i, j] += area * (a[i] * a[j] + b[i] * b[j] + c[i] * c[j] + sums[i] * sums[j])
    return total


@kernel
def _lean(vertices: Array, faces: Array) -> tuple[Array, float]:
    """The integrals of sign(x) x^2 along each axis, and the mean distance, both from edges' midpoints."""
    total, distance, lean = 0.0, 0.0, np.zeros(3)
    for f in range(len(faces)):
        a, b, c = corners(vertices, faces, f)
        area = _area(a, b, c)
        for p, q in ((a, b), (b, c), (c, a)):
            middle = (p[0] + q[0]) / 2, (p[1] + q[1]) / 2, (p[2] + q[2]) / 2
            total += area
            distance += area * math.sqrt(middle[0] ** 2 + middle[1] ** 2 + middle[2] ** 2)
            for axis in range(3):
                lean[axis] += area * middle[axis] * abs(middle[axis])
    return lean, distance / total


@helper
def _area(a: Vector, b: Vector, c: Vector) -> float:
    normal = cross(minus(b, a), minus(c, a))
    return math.sqrt(dot(normal, normal)) / 2
