"""Silhouettes from 81 directions, described for the two sketch-based methods."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.descriptors.shape_context_2d import shape_contexts_2d
from partwhole.descriptors.zfec import zfec
from partwhole.geometry.frames import axes_towards, unit
from partwhole.geometry.images.outline import Silhouette, facing_axes, scan_silhouette
from partwhole.geometry.images.render import render
from partwhole.geometry.mesh.surface import area_exceeds
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Describer, Undescribable
from partwhole.scanning.icosahedron import VERTICES
from partwhole.settings import setting
from partwhole.shapes.shape import Shape

VIEWS = 81
EDGE_TOLERANCE = 1.3  # times the shortest edge: above the longest, and below any gap that is no edge


@cache
def view_directions() -> Array:
    """Half of a twice subdivided icosahedron (81, 3). The first 6, and 21, are the coarser levels."""
    points = unit(VERTICES)
    for _ in range(2):
        gaps = np.linalg.norm(points[:, None] - points, axis=2)
        is_edge = gaps < EDGE_TOLERANCE * gaps[gaps > 0].min()
        a, b = np.nonzero(np.triu(is_edge, 1))
        points = np.vstack([points, unit(points[a] + points[b])])
    # Of two opposite points, keep the one whose first non-zero coordinate is positive.
    return points[np.sign(points.round(9)) @ [4, 2, 1] > 0]


def viewpoint_entropy(faces: Array) -> float:
    """From 0 to 1: how evenly an image of face numbers (R, R) is shared by its faces and the background."""
    pixels = np.bincount(faces.ravel() + 1)
    shares = pixels[pixels > 0] / faces.size
    entropy = -(shares @ np.log2(shares))
    visible_faces = int(np.count_nonzero(pixels[1:]))
    return float(entropy / np.log2(max(2, 1 + visible_faces)))


@dataclass(frozen=True)
class Outlines(Describer):
    name = section = "outlines"

    resolution: int = setting(256, minimum=16, maximum=2048)
    closing: int = setting(5, minimum=1, maximum=63)
    dilation: int = setting(3, minimum=1, maximum=63)

    def describe_target(self, model: Shape, shared: Arrays) -> Arrays:
        """`zfec` (81, 47), `contexts` (81, 100, 60) and `entropy` (81,)"""
        radius = np.linalg.norm(model.vertices, axis=1).max()
        views = []
        for axes in axes_towards(view_directions()):
            faces = render(model, axes, self.resolution, radius).face
            views.append(_describe(Silhouette.fill(faces >= 0)) | {"entropy": viewpoint_entropy(faces)})
        return {name: np.array([view[name] for view in views]) for name in views[0]}

    def describe_query(self, scan: Shape, shared: Arrays, clock: Clock) -> Arrays:
        """`zfec` (47,) and `contexts` (100, 60)"""
        if not area_exceeds(scan.vertices, scan.faces, 0.0):
            raise Undescribable
        silhouette = scan_silhouette(scan, facing_axes(scan), self.resolution, self.closing, self.dilation)
        if not silhouette.contours:
            raise Undescribable
        return _describe(silhouette)


def _describe(silhouette: Silhouette) -> Arrays:
    return {"zfec": zfec(silhouette), "contexts": shape_contexts_2d(silhouette.contours)}
