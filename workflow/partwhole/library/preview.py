"""A few points of each model, so that a library can draw its models without their files."""

import numpy as np

from partwhole.arrays import Array
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape

PREVIEW_POINTS = 6000  # they cover a picture of 240 pixels
BYTE_SCALE = 254  # a normalised model reaches 0.5, so this fits an int8


def oriented_points(mesh: Shape, count: int = PREVIEW_POINTS) -> Array:
    """Points on a normalised model, then their halved normals, times BYTE_SCALE: (count, 6), int8."""
    if not mesh.area() > 0:
        return np.empty((0, 6), np.int8)
    points, normals = sample_surface(mesh, count, np.random.default_rng(0))
    return (np.hstack([points, normals / 2]) * BYTE_SCALE).round().clip(-127, 127).astype(np.int8)
