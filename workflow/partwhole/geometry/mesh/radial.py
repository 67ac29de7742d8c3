"""How far a surface reaches from the origin in every direction."""

import math
from functools import cache

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.scalar import corners, cross, dot, fast_atan2
from partwhole.jit import helper, kernel
from partwhole.shapes.shape import Shape

SLACK = 1e-5  # in grid steps: more than the error of `fast_atan2`, so that no face misses a ray
POLAR_SPAN = 2  # radians of longitude. A wider face may hold a pole


def sphere_grid(size: int) -> tuple[Array, Array]:
    """Polar angles and azimuths, each (size,), at the centres of equal steps."""
    steps = (np.arange(size) + 0.5) / size
    return np.pi * steps, 2 * np.pi * steps - np.pi


def farthest_hits(mesh: Shape, size: int) -> Array:
    """The distance (size, size) to the last hit along each direction of `sphere_grid`, or 0."""
    return _cast(mesh.vertices, mesh.faces, _rays(size))


@cache
def _rays(size: int) -> Array:
    polar, azimuth = np.meshgrid(*sphere_grid(size), indexing="ij")
    return np.dstack([np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)])


@kernel
def _cast(vertices: Array, faces: Array, rays: Array) -> Array:
    """Each face tries only the rays in its own range of latitude and longitude."""
    size = len(rays)
    reach, places = np.zeros((size, size)), np.empty((len(vertices), 2))
    for v in range(len(vertices)):
        x, y, z = vertices[v, 0], vertices[v, 1], vertices[v, 2]
        places[v, 0] = fast_atan2(math.sqrt(x * x + y * y), z) * (size / math.pi) - 0.5
        places[v, 1] = (fast_atan2(y, x) + math.pi) * (size / (2 * math.pi)) - 0.5
    for f in range(len(faces)):
        top, bottom, first, last = _cells_covered(places, faces[f, 0], faces[f, 1], faces[f, 2], size)
        if (first > last) | (top > bottom):
            continue
        a, b, c = corners(vertices, faces, f)
        bc, ca, ab = cross(b, c), cross(c, a), cross(a, b)
        volume = dot(a, bc)
        if abs(volume) <= 1e-9 * math.sqrt(dot(a, a) * dot(bc, bc)):  # edge-on
            continue
        for i in range(top, bottom + 1):
            for column in range(first, last + 1):
                j = column + size if column < 0 else column - size if column >= size else column
                ray = rays[i, j, 0], rays[i, j, 1], rays[i, j, 2]
                # The ray is x a + y b + z c (Cramer's rule). It meets the face if none is negative.
                x, y, z = dot(ray, bc) / volume, dot(ray, ca) / volume, dot(ray, ab) / volume
                if min(x, y, z) >= -1e-12:
                    reach[i, j] = max(reach[i, j], 1 / (x + y + z))
    return reach


@helper
def _cells_covered(places: Array, p: int, q: int, r: int, size: int) -> tuple[int, int, int, int]:
    """A face's first and last row and column, from its corners' places on the grid. Columns may wrap."""
    to_q, to_r = places[q, 1] - places[p, 1], places[r, 1] - places[p, 1]
    to_q, to_r = to_q - size * np.rint(to_q / size), to_r - size * np.rint(to_r / size)  # the short way round
    west, east = places[p, 1] + min(0.0, to_q, to_r), places[p, 1] + max(0.0, to_q, to_r)
    span = (east - west) * 2 * math.pi / size
    if span > POLAR_SPAN:
        return 0, size - 1, 0, size - 1
    # An edge bulges towards the pole by less than an eighth of its squared span.
    bulge = span * span / 8 * size / math.pi + SLACK
    north = min(places[p, 0], places[q, 0], places[r, 0]) - bulge
    south = max(places[p, 0], places[q, 0], places[r, 0]) + bulge
    top, bottom = max(math.ceil(north), 0), min(math.floor(south), size - 1)
    return top, bottom, math.ceil(west - SLACK), math.floor(east + SLACK)
