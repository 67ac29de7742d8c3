"""Quick views of a model from all round, for templates and for the surface that a scanner can reach."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import axes_towards, fibonacci_directions, unit
from partwhole.geometry.images.render import render
from partwhole.shapes.normalize import normalize
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape

PINHOLE_DISTANCE = 2.5  # in model sizes. Every third view is this near, so that perspective is covered too
MAX_ZOOM = 4.0  # bounds the raster that a thin model gets
EDGE_ON_POINTS = 16  # a view with fewer shows no shape
OUTSIDE_VIEWS, OUTSIDE_RESOLUTION = 20, 96  # about 50,000 points


class View(NamedTuple):
    points: Array  # (N, 3)
    normals: Array  # (N, 3) towards the camera


def views_all_round(
    model: Shape, count: int, resolution: int, wanted_points: int, rng: np.random.Generator
) -> Iterator[View]:
    """Views of a normalised model from Fibonacci directions, each with about `wanted_points` or more."""
    face_normals = unit(model.area_vectors())
    radius = np.linalg.norm(model.vertices, axis=1).max()
    for number, axes in enumerate(axes_towards(fibonacci_directions(count))):
        distance = PINHOLE_DISTANCE if number % 3 == 2 else math.inf
        half_width = radius / math.sqrt(1 - (radius / distance) ** 2)
        image = render(model, axes, resolution, half_width, distance)
        hits = len(image.faces())
        if hits < wanted_points / 2:
            zoom = min(math.sqrt(wanted_points / max(hits, 1)), MAX_ZOOM)
            image = render(model, axes, round(resolution * zoom), half_width, distance)
        points, normals = image.points(), face_normals.take(image.faces(), axis=0)
        if len(points) < EDGE_ON_POINTS:
            points, normals = sample_surface(model, wanted_points, rng)
        yield View(points, normals * np.where(normals @ axes[2] < 0, -1, 1)[:, None])


def outside_points(mesh: Shape) -> Array:
    """The points (N, 3) that scanning a mesh from all round would give. None lies on a buried face."""
    if not mesh.area() > 0:
        return mesh.vertices
    model, to_mesh = normalize(mesh)
    radius = np.linalg.norm(model.vertices, axis=1).max()
    cameras = axes_towards(fibonacci_directions(OUTSIDE_VIEWS))
    views = [render(model, axes, OUTSIDE_RESOLUTION, radius).points() for axes in cameras]
    return Shape(np.concatenate(views)).transformed(to_mesh).vertices
