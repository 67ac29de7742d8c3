"""Shaded pictures of meshes."""

import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from partwhole.arrays import Array
from partwhole.geometry.frames import unit
from partwhole.geometry.images.render import render
from partwhole.geometry.mesh.splats import splat_mesh, spokes
from partwhole.shapes.shape import Shape

Colour = tuple[int, int, int] | Array  # or (F, 3), one for each face
GREY, BLUE = (196, 196, 200), (70, 140, 225)
OVERSAMPLING = 2
CAPTION_HEIGHT = 40  # pixels, for two lines
USUAL_DIRECTION = np.array([0.6, 0.4, 1.0])  # three-quarters, from a little above


def camera(direction: Array) -> Array:
    """Axes (3, 3) that look back along a direction (3,), with y as nearly up as can be."""
    w = unit(direction)
    u = unit(np.cross([0, 1, 0] if abs(w[1]) < 0.999 else [0, 0, 1], w))
    return np.array([u, np.cross(w, u), w])


def picture(layers: Sequence[tuple[Shape, Colour]], axes: Array, size: int = 160) -> bytes:
    """A PNG of meshes near the origin, framed to the first. Where two coincide, the later shows."""
    half_width = 1.05 * np.abs(layers[0][0].vertices @ axes[:2].T).max()
    pixels = size * OVERSAMPLING
    canvas, nearest = np.zeros((pixels, pixels, 4), np.uint8), np.full((pixels, pixels), -np.inf)
    light = unit(np.array([0.3, 0.5, 1.0]) @ axes)
    for mesh, colour in layers:
        image = render(mesh, axes, pixels, half_width)
        shown = image.height > nearest - 0.02 * half_width
        shade = 0.3 + 0.7 * np.abs(unit(mesh.area_vectors()[image.face[shown]]) @ light)
        colours = np.broadcast_to(colour, mesh.faces.shape)[image.face[shown]]
        canvas[shown] = np.column_stack([shade[:, None] * colours, np.full(len(shade), 255)])
        nearest = np.maximum(nearest, image.height)
    return _png(Image.fromarray(np.rot90(canvas)).reduce(OVERSAMPLING))


def scan_on_model(model: Shape, scan: Shape | None, towards: Array | None = None, size: int = 160) -> bytes:
    """A PNG of a grey model, with any scan in blue, seen from a direction (3,)."""
    layers = [(model, GREY)] if scan is None else [(model, GREY), (scan, BLUE)]
    return picture(layers, camera(USUAL_DIRECTION if towards is None else towards), size)


def sheet(pictures: Sequence[bytes], columns: int, captions: Sequence[str] = ()) -> bytes:
    """One PNG of several of the same size. With captions it is on white, so that they can be read."""
    tiles = [Image.open(io.BytesIO(each)) for each in pictures]
    width, height = tiles[0].width, tiles[0].height + (CAPTION_HEIGHT if captions else 0)
    size = width * min(len(tiles), columns), height * math.ceil(len(tiles) / columns)
    canvas = Image.new("RGBA", size, "white" if captions else 0)
    for place, tile in enumerate(tiles):
        x, y = place % columns * width, place // columns * height
        canvas.alpha_composite(tile, (x, y))
        if captions:
            ImageDraw.Draw(canvas).text((x + 8, y + tile.height), captions[place], "black", font_size=14)
    return _png(canvas)


def _png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def splats(points: Array, normals: Array, reach: float | None = None) -> Shape:
    """A small hexagon at each of the points (N, 3); by default, large enough to meet its neighbours."""
    if reach is None:
        from scipy.spatial import KDTree  # slow to import

        reach = np.median(KDTree(points).query(points[:: len(points) // 200 + 1], [min(8, len(points))])[0])
    return splat_mesh(points, normals, float(reach), 6)


def rods(ends: Array, radius: float) -> Shape:
    """Thin bars between pairs of points (N, 2, 3)."""
    ring = radius * spokes(ends[:, 1] - ends[:, 0], 3)
    a, b = ends[:, :1] + ring, ends[:, 1:] + ring
    next_a, next_b = np.roll(a, 1, axis=1), np.roll(b, 1, axis=1)
    return _triangles(np.stack([a, b, next_b, a, next_b, next_a], axis=2))


def _triangles(corners: Array) -> Shape:
    return Shape(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3))
