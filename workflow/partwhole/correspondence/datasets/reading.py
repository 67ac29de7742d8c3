"""Reading a collection's shapes and their ground truth."""

from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from scipy.spatial import KDTree

from partwhole.arrays import Array, Arrays
from partwhole.correspondence.datasets.collection import Member
from partwhole.errors import InputError, naming
from partwhole.io.convert import as_shape
from partwhole.io.read import read_shape
from partwhole.io.tables import Table
from partwhole.io.text import decode, whole_numbers
from partwhole.shapes.shape import Shape

# On a whole of area 1. A landmark survives in a PFAUST part that has a vertex this near: the files' rounding.
SURVIVAL = 1e-6


def read_archive(file: Path) -> Arrays:
    with naming(file):
        try:
            with np.load(file, allow_pickle=False) as archive:
                arrays = dict(archive)
        except (ValueError, BadZipFile, EOFError, TypeError):
            raise InputError("damaged, or not an archive of plain arrays") from None
        if not {"vertices", "faces"} <= arrays.keys() or arrays["vertices"].ndim != 3:
            raise InputError("needs the arrays vertices (shapes, V, 3) and faces (F, 3)")
    return arrays


def read_member(member: Member) -> tuple[Shape, Array]:
    """The mesh as it is in its file, and the vertex (L,) of each landmark."""
    if member.index is None:
        mesh = read_shape(member.file)
    else:
        arrays = read_archive(Path(member.file))
        with naming(member.file):
            mesh = as_shape((arrays["vertices"][member.index], arrays["faces"]))
    if not mesh.area() > 0:
        raise InputError(f"{member.file}: has no area")
    if member.landmarks is None:
        return mesh, np.arange(len(mesh.vertices))
    return mesh, _read_numbers(Path(member.landmarks), len(mesh.vertices))


def to_unit_area(mesh: Shape) -> Array:
    """The (4, 4) matrix that centres a whole on its mean vertex and gives it area 1."""
    matrix = np.eye(4)
    matrix[:3, 3] = -mesh.vertices.mean(axis=0)
    matrix[:3] /= np.sqrt(mesh.area())
    return matrix


def read_part(member: Member, mesh: Shape, landmarks: Array, file: Path, truth: Path) -> tuple[Shape, Array]:
    """A published part of `mesh`, at the scale of area 1, and its (landmark, vertex) pairs (T, 2)."""
    part = read_shape(file)
    if member.landmarks is not None:
        # PFAUST lists the surviving landmarks' vertices, but not which landmarks those are.
        places = mesh.transformed(to_unit_area(mesh)).vertices[landmarks]
        surviving = np.flatnonzero(KDTree(part.vertices).query(places)[0] <= SURVIVAL)
        vertices = _read_numbers(truth, len(part.vertices))
        if len(vertices) != len(surviving):
            raise InputError(
                f"{truth}: lists {len(vertices)} landmarks, but the part has {len(surviving)} of its whole's"
            )
        return part, np.column_stack([surviving, vertices])
    if truth.suffix == ".baryc_gt":
        rows = _read_table(truth, 4)
        faces = _checked(truth, rows[:, 0], len(mesh.faces))
        on_null = mesh.faces[faces, rows[:, 1:4].argmax(axis=1)]
    else:
        on_null = _read_numbers(truth, len(mesh.vertices))
    if len(on_null) != len(part.vertices):
        raise InputError(f"{truth}: has {len(on_null)} lines, but the part has {len(part.vertices)} vertices")
    return part.transformed(to_unit_area(mesh)), np.column_stack([on_null, np.arange(len(on_null))])


def _read_table(file: Path, columns: int) -> Array:
    with naming(file):
        return Table.parse(decode(file.read_bytes()), columns).read()


def _read_numbers(file: Path, count: int) -> Array:
    return _checked(file, _read_table(file, 1)[:, 0], count)


def _checked(file: Path, numbers: Array, count: int) -> Array:
    """0-based, from a file that counts from 1, unless it is a .map."""
    base = 0 if file.suffix == ".map" else 1
    with naming(file):
        numbers = whole_numbers(numbers, "each line")
        if len(outside := numbers[(numbers < base) | (numbers >= count + base)]):
            raise InputError(f"holds {outside[0]}, but its numbers must be from {base} to {count + base - 1}")
    return numbers - base
