"""Reading any supported file as a Shape."""

from importlib import import_module
from os import PathLike
from pathlib import Path

import numpy as np

from partwhole.errors import InputError, naming
from partwhole.io.formats import MAX_COORDINATE, MAX_FILE_BYTES, Polygons, check_points, check_triangles
from partwhole.io.polygons import split_polygons
from partwhole.shapes.shape import Shape

# Suffix -> module in `formats`, imported only when needed.
MESH_FORMATS = {
    ".off": "off",
    ".obj": "obj",
    ".ply": "ply",
    ".stl": "stl",
    ".glb": "gltf",
    ".gltf": "gltf",
    ".step": "step",
    ".stp": "step",
    ".3mf": "three_mf",
}
FORMATS = MESH_FORMATS | {".pcd": "pcd", ".xyz": "xyz", ".e57": "e57", ".las": "las", ".laz": "las"}


def read_shape(path: str | PathLike[str], allow_empty: bool = False) -> Shape:
    """Read a mesh or a set of points, in the file's own coordinates and vertex order.

    Bare points that are not finite, which is how scanners mark a miss, are dropped.
    """
    content = read_content(Path(path))
    with naming(path):
        return (
            Shape(content.vertices) if allow_empty and not len(content.vertices) else checked_shape(content)
        )


def read_content(path: Path) -> Polygons:
    with naming(path):
        if path.is_dir():
            raise InputError("is a folder, not a file")
        if path.suffix.lower() not in FORMATS:
            raise InputError(f"unknown format; convert it to one of {', '.join(FORMATS)}")
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise InputError(f"is {size / 2**30:.1f} GiB; the limit is {MAX_FILE_BYTES >> 30} GiB")
        data = path.read_bytes()
        if not data or data.isspace():
            raise InputError("empty file")
        if data.startswith(b"version https://git-lfs"):
            raise InputError("a Git LFS pointer, not a mesh; fetch it with `git lfs pull`")
        return import_module(reader_module(path)).read(data, path)


def reader_module(path: Path) -> str:
    return f"partwhole.io.formats.{FORMATS.get(path.suffix.lower())}"


def checked_shape(content: Polygons) -> Shape:
    check_points(len(content.vertices))
    check_triangles(len(content.corners) - 2 * len(content.sizes))
    with np.errstate(invalid="ignore"):  # signalling NaNs
        vertices = content.vertices.astype(np.float64)
    corners = content.corners
    if len(corners) and not 0 <= corners.min() <= corners.max() < len(vertices):
        outside = corners[(corners < 0) | (corners >= len(vertices))]
        raise InputError(f"a face names vertex {int(outside[0]) + content.base} of {len(vertices)}")
    points = vertices
    if not np.isfinite(vertices).all():
        if not np.isfinite(vertices[corners]).all():
            raise InputError("a vertex used by faces is NaN or infinite")
        points = vertices[np.isfinite(vertices).all(axis=1)]
    if not len(points):
        raise InputError("holds no points")
    if max(points.max(), -points.min()) > MAX_COORDINATE:
        raise InputError("has coordinates above 1e60, so it is probably damaged")
    faces = split_polygons(vertices, corners, content.sizes)
    return Shape(vertices, faces) if len(faces) else Shape(points)
