"""The frame in which models are scanned."""

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError
from partwhole.shapes.shape import Shape


def normalize(mesh: Shape) -> tuple[Shape, Array]:
    """Centre the bounding box and make its longest side 1.

    Returns the mesh without unused vertices, and the (4, 4) matrix back to its own coordinates.
    """
    if not len(mesh.faces):
        raise InputError("holds only points; a model needs faces")
    mesh = mesh.compact()
    low, high = mesh.bounds()
    centre, size = (low + high) / 2, (high - low).max()
    normalized = Shape((mesh.vertices - centre) / (size or 1), mesh.faces)
    if not normalized.area() > 0:
        raise InputError("has no area: every face is a line or a point")
    to_file = np.diag([size, size, size, 1.0])
    to_file[:3, 3] = centre
    return normalized, to_file
