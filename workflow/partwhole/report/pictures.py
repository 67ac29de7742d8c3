"""Shaded pictures of meshes."""

import io

import numpy as np
from PIL import Image

from partwhole.arrays import Array
from partwhole.geometry.frames import unit
from partwhole.geometry.render import render
from partwhole.shapes.shape import Shape

Colour = tuple[int, int, int]
GREY, BLUE = (196, 196, 200), (70, 140, 225)
OVERSAMPLING = 2


def camera(direction: Array) -> Array:
    """Axes (3, 3) that look back along a direction (3,), with y as nearly up as can be."""
    w = unit(direction)
    u = unit(np.cross([0, 1, 0] if abs(w[1]) < 0.999 else [0, 0, 1], w))
    return np.array([u, np.cross(w, u), w])


def picture(layers: list[tuple[Shape, Colour]], axes: Array, size: int = 160) -> bytes:
    """A PNG of meshes near the origin, framed to the first. Where two coincide, the later shows."""
    half_width = 1.05 * np.abs(layers[0][0].vertices @ axes[:2].T).max()
    pixels = size * OVERSAMPLING
    canvas, nearest = np.zeros((pixels, pixels, 4), np.uint8), np.full((pixels, pixels), -np.inf)
    light = unit(np.array([0.3, 0.5, 1.0]) @ axes)
    for mesh, colour in layers:
        image = render(mesh, axes, pixels, half_width)
        shown = image.height > nearest - 0.02 * half_width
        shade = 0.3 + 0.7 * np.abs(unit(mesh.area_vectors()[image.face[shown]]) @ light)
        canvas[shown] = np.column_stack([np.outer(shade, colour), np.full(len(shade), 255)])
        nearest = np.maximum(nearest, image.height)
    file = io.BytesIO()
    Image.fromarray(np.rot90(canvas)).reduce(OVERSAMPLING).save(file, "PNG")
    return file.getvalue()
