"""From a scan to the points that stand for its surface."""

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import Undescribable
from partwhole.geometry.mesh.surface import is_even
from partwhole.geometry.points.cloud import thin
from partwhole.scanning.views import outside_points
from partwhole.shapes.scan import Scan

MIN_POINTS = 16  # distinct ones; a pose and a scale have 7 unknowns
MAX_POINTS = 200_000  # enough that a small object on a large table keeps its own thousands


def clean(scan: Scan) -> Array:
    """Points (N, 3). A coarse mesh's vertices say little, so it is scanned from all round."""
    points, faces = scan.shape.vertices, scan.shape.faces
    if len(faces) and not is_even(points, faces):
        points = outside_points(scan.shape)
    if len(np.unique(thin(points, 16 * MIN_POINTS) @ [1, np.e, np.pi])) < MIN_POINTS:
        raise Undescribable
    return thin(points, MAX_POINTS) if len(points) > MAX_POINTS else points
