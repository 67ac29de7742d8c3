"""Parts of a complete mesh of area 1: with holes, cut by a plane, or seen by a range scanner."""

import math
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import random_rotation
from partwhole.geometry.images.render import render
from partwhole.geometry.mesh.geodesics import keep_vertices, nearest_source, pieces
from partwhole.scanning.triangulate import Triangulator
from partwhole.shapes.shape import Shape

KEPT_BY_PLANE = 0.4, 0.8  # least and greatest share of the vertices, so that a cut leaves more than a scrap
RAY_SPACING = 0.8  # in vertex spacings: a little finer than the mesh, so that most vertices are seen
MAX_EDGE = 4.0  # in ray spacings; these rays are so coarse that longer edges would join one limb to another


class Part(NamedTuple):
    mesh: Shape
    on_whole: Array  # (P,) the whole's vertex under each of the part's


def punch_holes(mesh: Shape, count: int, radius: float, rng: np.random.Generator) -> Part:
    """PFAUST's recipe: delete all within `radius` of `count` random vertices, and keep the largest piece."""
    centres = rng.choice(len(mesh.vertices), count)
    distances, _ = nearest_source(mesh, centres)
    return _largest_piece(mesh, distances > radius)


def cut_by_plane(mesh: Shape, rng: np.random.Generator) -> Part:
    """The largest piece on one side of a random plane."""
    heights = mesh.vertices @ random_rotation(rng)[0]
    level = np.quantile(heights, rng.uniform(*KEPT_BY_PLANE))
    return _largest_piece(mesh, heights < level)


def range_scan(mesh: Shape, rng: np.random.Generator) -> Part:
    """A triangulated scan from a random direction. It may be in pieces."""
    spacing = RAY_SPACING / math.sqrt(len(mesh.vertices))
    radius = np.linalg.norm(mesh.vertices, axis=1).max()
    resolution = math.ceil(2 * radius / spacing)
    image = render(mesh, random_rotation(rng), resolution, half_width=resolution * spacing / 2)
    points = image.points()
    corners = mesh.faces[image.faces()]
    nearest_corner = np.linalg.norm(mesh.vertices[corners] - points[:, None], axis=2).argmin(axis=1)
    scan = Triangulator(max_edge=MAX_EDGE).triangulate(points, image.axes[2], spacing)
    scan, meshed = keep_vertices(scan, np.ones(len(points), bool))
    return Part(scan, corners[meshed, nearest_corner[meshed]])


def _largest_piece(mesh: Shape, wanted: Array) -> Part:
    rest, on_whole = keep_vertices(mesh, wanted)
    piece = pieces(rest)
    largest = np.bincount(piece, minlength=1).argmax()
    part, on_rest = keep_vertices(rest, piece == largest)
    return Part(part, on_whole[on_rest])
