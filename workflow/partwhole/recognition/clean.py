"""From a scan to the points that stand for its surface."""

from dataclasses import replace

import numpy as np

from partwhole.errors import Undescribable
from partwhole.geometry.mesh.surface import is_even
from partwhole.geometry.points.cloud import thin
from partwhole.scanning.views import outside_points
from partwhole.shapes.scan import Scan
from partwhole.shapes.shape import Shape

MIN_POINTS = 16  # distinct ones; a pose and a scale have 7 unknowns
MAX_POINTS = 200_000  # enough that a small object on a large table keeps its own thousands
FAR_OFF = 1e4  # times the scan's usual radius: a point this far is a sensor's mark for a miss


def clean(scan: Scan) -> Scan:
    """The scan as bare points. A coarse mesh's vertices say little, so it is scanned from all round."""
    points, faces = scan.shape.vertices, scan.shape.faces
    if len(faces) and not is_even(points, faces):
        points = outside_points(scan.shape)
    elif len(faces):
        points = points[points.any(axis=1)]  # misses that were left at the origin
    points = thin(points, MAX_POINTS) if len(points) > MAX_POINTS else points
    few = thin(points, 16 * MIN_POINTS)
    few = few[np.unique(few @ [1, np.e, np.pi], return_index=True)[1]]
    if len(few) < MIN_POINTS:
        raise Undescribable
    centre = np.sort(few, axis=0)[len(few) // 2]
    radius = np.sort(np.abs(few - centre).max(axis=1))[len(few) // 2]
    if not radius > 1e-60:
        raise Undescribable
    if max(points.max() - centre.min(), centre.max() - points.min()) > FAR_OFF * radius:
        points = points[np.abs(points - centre).max(axis=1) <= FAR_OFF * radius]
    return replace(scan, shape=Shape(points), pixels=None)
