"""A model, posed among a scan's points."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.mesh.bvh import nearest_on_mesh
from partwhole.registration.icp import align_on_mesh
from partwhole.registration.surface import Surface

POLISH_STEPS = 6


class Placement(NamedTuple):
    """Lengths are the scan's."""

    surface: Surface
    pose: Array  # (3, 4) from the scan to the model

    def scale(self) -> float:
        return float(np.sqrt(self.pose[0, :3] @ self.pose[0, :3]))

    def vertices(self, axes: Array) -> Array:
        """The model's (V, K), along axes (K, 3) of the scan."""
        to_axes = self.pose[:, :3] @ axes.T / self.scale() ** 2
        return self.surface.bvh.vertices @ to_axes - self.pose[:, 3] @ to_axes

    def polished(self, points: Array, scaling: bool, tolerance: float) -> "Placement":
        """Laid more exactly on some points (N, 3)."""
        pose = align_on_mesh(points, self.pose, self.surface.bvh, POLISH_STEPS, scaling, tolerance)
        return self._replace(pose=pose)

    def nearest(self, points: Array, limit: float = np.inf) -> tuple[Array, Array]:
        """Each point's (N, 3) distance (N,) from the model, up to a limit, and its direction (N, 3)."""
        moved, scale = points @ self.pose[:, :3].T + self.pose[:, 3], self.scale()
        distances, directions = nearest_on_mesh(self.surface.bvh, moved, limit * scale)
        directions[distances >= (1 - 1e-9) * limit * scale, 0] = 1  # any will do, so long as all agree
        return distances / scale, directions @ self.pose[:, :3] / scale
