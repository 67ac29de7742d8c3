"""A member of a collection as the benchmark uses it: a whole of area 1, and its parts."""

import math
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.correspondence.datasets.collection import Member, by_group
from partwhole.correspondence.datasets.parts import Cutter
from partwhole.correspondence.datasets.reading import read_member, read_part, to_unit_area
from partwhole.errors import naming
from partwhole.geometry.mesh.voronoi import remesh
from partwhole.scanning.parts import Part
from partwhole.shapes.shape import Shape


class Labelled(NamedTuple):
    kind: str  # of part; empty for a whole
    mesh: Shape
    truth: Array  # (T, 2) pairs of a landmark and its vertex


def shapes_of(
    member: Member, kinds: Sequence[str], cutter: Cutter, vertices: int, seed: int
) -> Iterator[Labelled]:
    """The whole, then its published parts or one of each of `kinds`, which may repeat.

    Shapes that share a triangulation would give the answer away, so each gets its own, of so many vertices.
    """
    rng = np.random.default_rng([seed, zlib.crc32(ascii(member.name).encode())])
    as_read, landmarks = read_member(member)
    mesh, landmark_vertices = as_read.transformed(to_unit_area(as_read)), landmarks
    if member.landmarks is None and not member.parts:
        mesh, landmark_vertices = remesh(mesh, vertices, rng)
        mesh = mesh.transformed(to_unit_area(mesh))
    yield Labelled("", mesh, np.column_stack([np.arange(len(landmark_vertices)), landmark_vertices]))
    for kind, file, truth in member.parts:
        yield Labelled(kind, *read_part(member, as_read, landmarks, Path(file), Path(truth)))
    if member.is_posed and not member.parts:
        for kind in kinds:
            with naming(member.file):
                part = cutter.part(mesh, kind, rng)
            yield Labelled(kind, part.mesh, _surviving_landmarks(mesh, landmark_vertices, part))


def _surviving_landmarks(whole: Shape, landmark_vertices: Array, part: Part) -> Array:
    """Pairs (T, 2) of a landmark and its vertex on the part."""
    on_part = np.full(len(whole.vertices), -1)
    on_part[part.on_whole] = np.arange(len(part.on_whole))
    surviving = np.flatnonzero(on_part[landmark_vertices] >= 0)
    return np.column_stack([surviving, on_part[landmark_vertices[surviving]]])


def draws(members: list[Member], wanted: int, with_each_whole: bool) -> int:
    """How many parts of each kind every posed shape must give, for `wanted` parts, or pairs, in all."""
    per_draw = 0
    for group in by_group(members):
        posed = sum(member.is_posed for member in group)
        wholes = sum(member.is_whole for member in group)
        per_draw += posed * wholes if with_each_whole else posed
    return math.ceil(wanted / max(per_draw, 1))
