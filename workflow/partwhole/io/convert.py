"""Taking a shape in whatever form a caller has it."""

from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from typing import Any

import numpy as np

from partwhole.errors import InputError, naming
from partwhole.io.formats import Polygons
from partwhole.io.read import checked_shape, read_shape
from partwhole.io.text import whole_numbers
from partwhole.shapes.shape import Shape

# A path, a Shape, points (N, 3), a pair (vertices, faces), or a trimesh or Open3D mesh or point cloud.
ShapeLike = Any


def as_shape(source: ShapeLike) -> Shape:
    if isinstance(source, str | PathLike):
        return read_shape(source)
    if hasattr(source, "to_legacy"):  # Open3D's tensor types
        source = source.to_legacy()
    if hasattr(source, "graph") and hasattr(source, "to_mesh"):  # a trimesh scene
        source = source.to_mesh()
    if hasattr(source, "vertices"):
        vertices, faces = source.vertices, getattr(source, "faces", getattr(source, "triangles", []))
    elif isinstance(source, tuple) and len(source) == 2:
        vertices, faces = source
    else:
        vertices, faces = getattr(source, "points", source), []
    try:
        vertices, faces = np.asarray(vertices, np.float64), np.asarray(faces, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"cannot make a shape from {type(source).__name__}") from None
    if vertices.ndim != 2 or vertices.shape[1] != 3:
        raise InputError(f"vertices must have the shape (N, 3), not {vertices.shape}")
    if faces.size and (faces.ndim != 2 or faces.shape[1] < 3):
        raise InputError(f"faces must have the shape (F, 3), not {faces.shape}")
    corners = whole_numbers(faces.ravel(), "a vertex number")
    return checked_shape(Polygons(vertices, corners, np.full(len(faces), faces.shape[-1])))


def naming_source(source: object) -> AbstractContextManager[None]:
    """Put the source's name before any complaint, if it is a file."""
    return naming(source) if isinstance(source, str | PathLike) else nullcontext()
