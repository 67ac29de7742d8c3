"""Geomview's OFF, with its variants for colours, normals and texture coordinates."""

import re
from pathlib import Path

import numpy as np

from partwhole.errors import InputError
from partwhole.io.files import replacing
from partwhole.io.formats import Polygons, check_count
from partwhole.io.text import Rows, decode, whole_numbers, without_comments
from partwhole.shapes.shape import Shape


def read(data: bytes, path: Path) -> Polygons:
    if re.match(rb"\s*\w*OFF\s+BINARY|\s*[A-Z]*(4n?|n)OFF", data):
        raise InputError("binary and higher-dimensional OFF are not supported; save it as plain OFF")
    # The keyword is optional, and ModelNet runs it into the counts.
    rows = Rows.parse(re.sub(r"(?i)\A\s*[STCN]*OFF", "", without_comments(decode(data)), count=1))
    if not len(rows) or not 2 <= rows.sizes[0] <= 3:
        raise InputError("lacks the line that counts vertices and faces")
    counts = whole_numbers(rows.values[: rows.sizes[0]], "a count").tolist()
    if min(counts) < 0:
        raise InputError("header has a negative count")
    vertex_count, face_count, *edge_count = counts
    vertices, rest = rows[1 : 1 + vertex_count], rows[1 + vertex_count :]
    check_count(vertex_count, len(vertices), "vertices")
    check_count(face_count, len(rest), "faces")
    if len(rest) - face_count not in [0, *edge_count]:
        raise InputError(f"header promises {face_count} faces, file holds {len(rest)}")
    faces = rest[:face_count]
    sizes = whole_numbers(faces.take(0, 1, "face"), "a face's size")
    corners = whole_numbers(faces.take(1, sizes, "face"), "a vertex number")
    return Polygons(np.reshape(vertices.take(0, 3, "vertex"), (-1, 3)), corners, sizes)


def write(path: Path, shape: Shape) -> None:
    with replacing(path) as temporary, temporary.open("w") as file:
        file.write(f"OFF\n{len(shape.vertices)} {len(shape.faces)} 0\n")
        file.write("%.9g %.9g %.9g\n" * len(shape.vertices) % tuple(shape.vertices.ravel().tolist()))
        file.write("3 %d %d %d\n" * len(shape.faces) % tuple(shape.faces.ravel().tolist()))
