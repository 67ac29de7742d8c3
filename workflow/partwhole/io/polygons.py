"""Splitting polygons into triangles."""

import mapbox_earcut
import numpy as np

from partwhole.arrays import Array
from partwhole.io.text import ranges


def split_polygons(vertices: Array, corners: Array, sizes: Array) -> Array:
    """Triangles (F, 3) that cover the polygons, keeping their order and winding.

    `corners` (sum of sizes,) lists the vertices of each polygon in turn. Lines and points are left out.
    """
    if (sizes == 3).all():
        return corners.reshape(-1, 3)
    starts, sizes = (np.cumsum(sizes) - sizes)[sizes >= 3], sizes[sizes >= 3]
    if not len(sizes):
        return np.empty((0, 3), np.int64)
    counts = sizes - 2
    owner = np.repeat(np.arange(len(sizes)), counts)
    second = ranges(starts + 1, counts)
    fans = np.column_stack([corners[starts[owner]], corners[second], corners[second + 1]])

    # A fan covers its polygon unless one of its triangles is turned over.
    a, b, c = (vertices[corner] for corner in fans.T)
    normals = np.cross(b - a, c - a)
    first = np.cumsum(counts) - counts
    whole = np.add.reduceat(normals, first)
    keep = np.ones(len(fans), bool)
    for i in np.unique(owner[(normals * whole[owner]).sum(axis=1) < 0]):
        ring = corners[starts[i] : starts[i] + sizes[i]]
        ears = ring[_clip_ears(vertices[ring], whole[i])][: counts[i]]
        fans[first[i] : first[i] + len(ears)] = ears
        keep[first[i] + len(ears) : first[i] + counts[i]] = False
    return fans[keep]


def _clip_ears(ring: Array, normal: Array) -> Array:
    """Triangles (T, 3), as positions in the concave polygon `ring` (N, 3), facing along `normal`."""
    flat = np.delete(ring - ring[0], np.abs(normal).argmax(), axis=1)
    ends = np.array([len(ring)], np.uint32)
    ears = np.asarray(mapbox_earcut.triangulate_float64(np.ascontiguousarray(flat), ends)).reshape(-1, 3)
    a, b, c = (ring[corner] for corner in ears.T)
    return ears if np.cross(b - a, c - a).sum(axis=0) @ normal >= 0 else ears[:, ::-1]
