"""Cutting a shape into parts round its clusters of keypoints."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Arrays
from partwhole.descriptors.desire import DEGREES, LENGTH, desire
from partwhole.geometry.mesh.surface import area_exceeds
from partwhole.geometry.points.sphere import enclosing_sphere
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Describer
from partwhole.methods.shared.clusters import Clustering
from partwhole.methods.shared.keypoints import Keypoints, Surface
from partwhole.settings import setting
from partwhole.shapes.shape import Shape

SLACK = 1 + 1e-8  # on a squared radius, so that the keypoints on a sphere count as inside it
MIN_AREA = 1e-12  # in squared diagonals. A part with none has no pose


@dataclass(frozen=True)
class Parts(Describer, Clustering):
    """Lengths are in diagonals."""

    name = "parts"
    section = "data_aware"

    keypoints: Keypoints = Keypoints()
    join: float = setting(0.2, minimum=0)
    separation: float = setting(0.4, exclusiveMinimum=0)
    keypoint_share: float = setting(0.02, exclusiveMinimum=0, maximum=1)
    sphere_scale: float = setting(1.0, exclusiveMinimum=0)
    resolution: int = setting(128, minimum=16, maximum=2048)
    rays: int = setting(64, minimum=2 * DEGREES, maximum=1024)

    def describe_target(self, model: Shape, shared: Arrays) -> Arrays:
        """`whole` (472,) and `parts` (P, 472)"""
        surface = Surface.of(model, shared).share(self.keypoint_share)
        whole, *parts = (
            desire(mesh, self.resolution, self.rays) for mesh in (surface.mesh, *self.cut(surface))
        )
        return {"whole": whole, "parts": np.array(parts, np.float32).reshape(-1, LENGTH)}

    def describe_query(self, scan: Shape, shared: Arrays, clock: Clock) -> Arrays:
        return self.describe_target(scan, shared)

    def cut(self, surface: Surface) -> Iterator[Shape]:
        """For each cluster, the faces that lie wholly in its sphere."""
        mesh = surface.mesh
        corners = np.ascontiguousarray(mesh.faces.T, np.intp)
        labels = self.clusters(surface.keypoints)
        for label in range(labels.max() + 1):
            centre, radius = enclosing_sphere(surface.keypoints[labels == label])
            offsets = mesh.vertices - centre
            inside = np.einsum("ij,ij->i", offsets, offsets) <= (radius * self.sphere_scale) ** 2 * SLACK
            a, b, c = inside.take(corners)
            part = Shape(mesh.vertices, mesh.faces.compress(a & b & c, axis=0))
            if area_exceeds(part.vertices, part.faces, MIN_AREA):
                yield part
