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
    own, landmarks = read_member(member)
    mesh, at = own.transformed(to_unit_area(own)), landmarks
    if member.landmarks is None and not member.parts:
        mesh, at = remesh(mesh, vertices, rng)
        mesh = mesh.transformed(to_unit_area(mesh))
    yield Labelled("", mesh, np.column_stack([np.arange(len(at)), at]))
    for kind, file, truth in member.parts:
        yield Labelled(kind, *read_part(member, own, landmarks, Path(file), Path(truth)))
    for kind in kinds if member.is_posed and not member.parts else ():
        with naming(member.file):
            part, under = cutter.part(mesh, kind, rng)
        on_part = np.full(len(mesh.vertices), -1)
        on_part[under] = np.arange(len(under))
        surviving = np.flatnonzero(on_part[at] >= 0)
        yield Labelled(kind, part, np.column_stack([surviving, on_part[at[surviving]]]))


def draws(members: list[Member], wanted: int, with_each_whole: bool) -> int:
    """How many parts of each kind every posed shape must give, for `wanted` parts, or pairs, in all."""
    count = sum(
        sum(member.is_posed for member in group)
        * (sum(member.is_whole for member in group) if with_each_whole else 1)
        for group in by_group(members)
    )
    return math.ceil(wanted / max(count, 1))
