"""Depth images by z-buffer. For parallel rays they hold the same hits as ray casting."""

import math
from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array
from partwhole.jit import kernel
from partwhole.shapes.shape import Shape


@dataclass(frozen=True)
class DepthImage:
    """Pixel (i, j) looks along -w through x u + y v, where x and y are the centres of cells i and j."""

    axes: Array  # (3, 3) rows u, v, w
    half_width: float
    height: Array  # (R, R) w-coordinate of the first hit, for parallel rays; -inf where the ray misses
    face: Array  # (R, R) the face hit, or -1
    distance: float  # of the camera from the origin, along w

    def points(self) -> Array:
        """The hits (N, 3), with x as the outer loop."""
        hits = _hits(self.height, self.face, self.half_width)
        if self.distance < math.inf:
            hits /= 1 + hits[:, 2:] / self.distance
        return hits @ self.axes

    def faces(self) -> Array:
        """The face (N,) of each hit."""
        return self.face[self.face >= 0]


def render(
    mesh: Shape, axes: Array, resolution: int, half_width: float = 1.0, distance: float = math.inf
) -> DepthImage:
    """Look at both sides of every face, along -axes[2], through a square raster centred on the origin.

    With a finite `distance` the rays fan out from a pinhole, which the whole mesh must be in front of.
    """
    height = np.full((resolution, resolution), -np.inf)
    face = np.full((resolution, resolution), -1, np.int32)
    pixels_per_unit = resolution / (2 * half_width)
    projected = mesh.vertices @ (axes.T * [pixels_per_unit, pixels_per_unit, 1])
    _rasterise(projected, float(distance), mesh.faces, height, face)
    return DepthImage(axes, half_width, height, face, distance)


@kernel
def _rasterise(projected: Array, distance: float, faces: Array, height: Array, face: Array) -> None:
    size = len(height)
    middle = (size - 1) / 2
    # The first pixel centre at or after each vertex. Most faces of a fine mesh span none, and end here.
    cells = np.empty((len(projected), 2), np.int32)
    for v in range(len(projected)):
        if distance < math.inf:  # this map keeps planes flat and makes the rays parallel
            shrink = 1 - projected[v, 2] / distance
            for axis in range(3):
                projected[v, axis] /= shrink
        for axis in range(2):
            projected[v, axis] += middle
            cells[v, axis] = math.ceil(min(max(projected[v, axis], 0.0), size))

    for f in range(len(faces)):
        a, b, c = np.uint32(faces[f, 0]), np.uint32(faces[f, 1]), np.uint32(faces[f, 2])
        same_x = (cells[a, 0] == cells[b, 0]) & (cells[a, 0] == cells[c, 0])
        same_y = (cells[a, 1] == cells[b, 1]) & (cells[a, 1] == cells[c, 1])
        if same_x | same_y:
            continue
        # Sorted by x, two faces compute their shared edge identically, so no ray slips between them.
        a, b = (b, a) if projected[b, 0] < projected[a, 0] else (a, b)
        b, c = (c, b) if projected[c, 0] < projected[b, 0] else (b, c)
        a, b = (b, a) if projected[b, 0] < projected[a, 0] else (a, b)
        ax, ay, az = projected[a, 0], projected[a, 1], projected[a, 2]
        cx, cy, cz = projected[c, 0], projected[c, 1], projected[c, 2]
        for i in range(cells[a, 0], cells[c, 0]):
            t = (i - ax) / (cx - ax)
            y0, z0 = ay + t * (cy - ay), az + t * (cz - az)
            p, q = (a, b) if i < cells[b, 0] else (b, c)
            t = (i - projected[p, 0]) / (projected[q, 0] - projected[p, 0])
            y1 = projected[p, 1] + t * (projected[q, 1] - projected[p, 1])
            z1 = projected[p, 2] + t * (projected[q, 2] - projected[p, 2])
            slope = (z1 - z0) / (y1 - y0)
            start, stop = math.ceil(max(min(y0, y1), 0.0)), math.ceil(min(max(y0, y1), size))
            for j in range(start, stop):
                z = z0 + (j - y0) * slope
                pixel = np.uint64(i), np.uint64(j)
                nearer = z > height[pixel]
                height[pixel] = z if nearer else height[pixel]
                face[pixel] = f if nearer else face[pixel]


@kernel
def _hits(height: Array, face: Array, half_width: float) -> Array:
    size = len(height)
    step = 2 * half_width / size
    hits = np.empty((np.count_nonzero(face >= 0), 3))
    n = 0
    for i in range(size):
        if face[i].max() < 0:
            continue
        for j in range(size):
            if face[i, j] >= 0:
                hits[n, 0] = (i + 0.5) * step - half_width
                hits[n, 1] = (j + 0.5) * step - half_width
                hits[n, 2] = height[i, j]
                n += 1
    return hits
