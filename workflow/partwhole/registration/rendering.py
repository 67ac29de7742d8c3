"""A posed model as the scanner would have seen it, and the scan compared with that, pixel by pixel.

Images are in the scanner's frame: a height is towards it, and minus infinity is nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.images.render import render
from partwhole.geometry.points.viewpoint import Viewpoint
from partwhole.geometry.scalar import Vector, corners, cross, dot, minus, row
from partwhole.jit import helper, kernel
from partwhole.shapes.shape import Shape

MIN_PIXELS = 32  # across a sparse scan
MAX_PIXELS = 1.6  # across the image, against the most across the scan
MAX_WIDTH = 3.0  # of the image, in the scan's; a model that reaches further is cropped
BURIED_DEPTH = 2.5  # in tolerances, along the ray: on a steep face that is one tolerance across it
COMPASS = tuple((math.cos(k * math.pi / 4), math.sin(k * math.pi / 4)) for k in range(8))


class Rendering(NamedTuple):
    heights: Array  # (R, R)
    faces: Array  # (R, R) or -1
    vertices: Array  # (V, 3) in the scanner's frame
    triangles: Array  # (F, 3)
    pixel: float  # its side, at the scan's centre
    nearness: float  # one over the scanner's distance


def render_from_scanner(
    mesh: Shape, viewpoint: Viewpoint, scan_reach: float, spacing: float, pixels: int
) -> Rendering:
    """`mesh` is in the scanner's frame, and the scan spans at most so many `pixels` round its axis."""
    half_width = float(np.clip(1.1 * np.abs(mesh.vertices).max(), scan_reach, MAX_WIDTH * scan_reach))
    pixel = max(
        min(spacing, 2 * scan_reach / MIN_PIXELS),
        2 * scan_reach / pixels,
        2 * half_width / (MAX_PIXELS * pixels),
    )
    size = math.ceil(2 * half_width / pixel)
    if viewpoint.distance < math.inf and mesh.vertices[:, 2].max() > 0.9 * viewpoint.distance:
        in_front = mesh.vertices[mesh.faces, 2].max(axis=1) <= 0.9 * viewpoint.distance
        mesh = Shape(mesh.vertices, mesh.faces[in_front])
    image = render(mesh, np.eye(3), size, size * pixel / 2, viewpoint.distance)
    return Rendering(image.height, image.face, mesh.vertices, mesh.faces, pixel, 1 / viewpoint.distance)


@kernel
def against_visible(rendering: Rendering, points: Array, tolerance: float) -> tuple[Array, Array]:
    """Each point's (N, 3) signed distance (N,) from the face at its pixel, and that face's normal (N, 3).

    The distance is infinite where that face is not near the point.
    """
    distances, normals = np.full(len(points), np.inf), np.ones((len(points), 3))
    for n in range(len(points)):
        i, j, height = project(rendering, row(points, n))
        if abs(height_at(rendering.heights, i, j) - height) < tolerance + 2 * rendering.pixel:
            corner, normal = face_plane(rendering, rendering.faces[i, j])
            distances[n] = dot(minus(row(points, n), corner), normal)
            normals[n, 0], normals[n, 1], normals[n, 2] = normal
    return distances, normals


@kernel
def are_mixed_pixels(rendering: Rendering, points: Array, blur: float, tolerance: float) -> Array:
    """Which points (N, 3) lie behind an edge of the model, where a sensor mixes it with what is beyond."""
    mixed, reach = np.zeros(len(points), np.bool_), blur / rendering.pixel + 0.5
    for n in range(len(points)):
        i, j, height = project(rendering, row(points, n))
        near = far = height_at(rendering.heights, i, j)
        for x, y in COMPASS:
            for step in (reach / 2, reach):
                beside = height_at(rendering.heights, round(i + step * x), round(j + step * y))
                near, far = max(near, beside), min(far, beside)
        mixed[n] = far - tolerance < height < near - tolerance and near - far > 4 * blur
    return mixed


@kernel
def are_buried(rendering: Rendering, points: Array, tolerance: float, view_error: float) -> Array:
    """Which points (N, 3) the model would hide, even if the viewpoint is off by so many radians."""
    buried = np.zeros(len(points), np.bool_)
    for n in range(len(points)):
        i, j, height = project(rendering, row(points, n))
        far = height_at(rendering.heights, i, j)
        if far - height > BURIED_DEPTH * tolerance:
            reach = 0.75 + view_error * (far - height) / rendering.pixel
            for x, y in COMPASS:
                far = min(far, height_at(rendering.heights, round(i + reach * x), round(j + reach * y)))
            buried[n] = far - height > BURIED_DEPTH * tolerance
    return buried


@helper
def project(rendering: Rendering, point: Vector) -> tuple[int, int, float]:
    """The pixel, which may be just outside the image, and the height as the image has it."""
    zoom, size = 1 / max(1 - rendering.nearness * point[2], 0.05), len(rendering.heights)
    i = min(max(point[0] * zoom / rendering.pixel + size / 2, -1.0), size)
    j = min(max(point[1] * zoom / rendering.pixel + size / 2, -1.0), size)
    return math.floor(i), math.floor(j), point[2] * zoom


@helper
def is_inside(image: Array, i: int, j: int) -> bool:
    return (i >= 0) & (i < len(image)) & (j >= 0) & (j < len(image))


@helper
def height_at(heights: Array, i: int, j: int) -> float:
    return heights[i, j] if is_inside(heights, i, j) else -np.inf


@helper
def face_plane(rendering: Rendering, face: int) -> tuple[Vector, Vector]:
    """A corner, and the unit normal."""
    a, b, c = corners(rendering.vertices, rendering.triangles, face)
    normal = cross(minus(b, a), minus(c, a))
    scale = 1 / math.sqrt(dot(normal, normal) + 1e-300)
    return a, (scale * normal[0], scale * normal[1], scale * normal[2])
