"""Parts of a complete shape of area 1. Each comes with the shape's vertex (P,) under each of its own."""

import math
from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError
from partwhole.geometry.frames import random_rotation
from partwhole.geometry.images.render import render
from partwhole.geometry.mesh.geodesics import keep_vertices, nearest_source, pieces
from partwhole.scanning.triangulate import Triangulator
from partwhole.settings import Configured, setting
from partwhole.shapes.shape import Shape

MIN_AREA = 0.2  # a smaller part is drawn again
TRIES = 100


@dataclass(frozen=True)
class Cutter(Configured):
    section = "correspondence"

    test_vertices: int = setting(5000, minimum=500, maximum=20_000)
    m_holes: int = setting(4, minimum=1, maximum=1000)
    m_radius: float = setting(0.16, exclusiveMinimum=0)
    h_holes: int = setting(13, minimum=1, maximum=1000)
    h_radius: float = setting(0.10, exclusiveMinimum=0)

    def part(self, mesh: Shape, kind: str, rng: np.random.Generator) -> tuple[Shape, Array]:
        holes = {"M": (self.m_holes, self.m_radius), "H": (self.h_holes, self.h_radius)}
        for _ in range(TRIES):
            if kind in holes:
                part, under = punch_holes(mesh, *holes[kind], rng)
            else:
                part, under = (cut_by_plane if kind == "cut" else range_scan)(mesh, rng)
            if part.area() >= MIN_AREA:
                return part, under
        raise InputError(f"no part of the kind {kind} keeps {MIN_AREA:.0%} of the area")


def punch_holes(mesh: Shape, count: int, radius: float, rng: np.random.Generator) -> tuple[Shape, Array]:
    """PFAUST's recipe: delete all within `radius` of `count` random vertices, and keep the largest piece."""
    centres = rng.choice(len(mesh.vertices), count)
    return _largest_piece(mesh, nearest_source(mesh, centres)[0] > radius)


def cut_by_plane(mesh: Shape, rng: np.random.Generator) -> tuple[Shape, Array]:
    """The largest piece on one side of a random plane. That side has 40 to 80% of the vertices."""
    heights = mesh.vertices @ random_rotation(rng)[0]
    return _largest_piece(mesh, heights < np.quantile(heights, rng.uniform(0.4, 0.8)))


def range_scan(mesh: Shape, rng: np.random.Generator) -> tuple[Shape, Array]:
    """A triangulated scan from a random direction, a little finer than the mesh. It may be in pieces."""
    spacing, reach = 0.8 / math.sqrt(len(mesh.vertices)), np.linalg.norm(mesh.vertices, axis=1).max()
    resolution = math.ceil(2 * reach / spacing)
    image = render(mesh, random_rotation(rng), resolution, resolution * spacing / 2)
    points, corners = image.points(), mesh.faces[image.faces()]
    nearest = np.linalg.norm(mesh.vertices[corners] - points[:, None], axis=2).argmin(axis=1)
    scan = Triangulator(max_edge=4.0).triangulate(points, image.axes[2], spacing)
    scan, kept = keep_vertices(scan, np.ones(len(points), bool))
    return scan, corners[kept, nearest[kept]]


def _largest_piece(mesh: Shape, wanted: Array) -> tuple[Shape, Array]:
    rest, kept = keep_vertices(mesh, wanted)
    piece = pieces(rest)
    part, inner = keep_vertices(rest, piece == np.bincount(piece, minlength=1).argmax())
    return part, kept[inner]
