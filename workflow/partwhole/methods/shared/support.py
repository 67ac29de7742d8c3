"""The neighbourhoods that local descriptors summarise, in both `bof` and `sqfd`."""

from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array
from partwhole.descriptors.shape_context_3d import shape_contexts_3d
from partwhole.methods.shared.keypoints import Surface
from partwhole.settings import Configured, setting


@dataclass(frozen=True)
class Support(Configured):
    """The points round a keypoint that vote in its descriptor. Lengths are in diagonals."""

    section = "support"

    samples: int = setting(50_000, minimum=10, maximum=1_000_000)
    radius: float = setting(0.08, exclusiveMinimum=0, maximum=1)
    density_radius: float = setting(0.2, exclusiveMinimum=0, maximum=1)  # as a share of `radius`

    def shape_contexts(self, surface: Surface, points: Array, rng: np.random.Generator) -> Array:
        """(K, 1980), each with a random direction for azimuth zero, as in the PCL of the paper's time."""
        zeros = rng.normal(size=surface.keypoints.shape)
        density_radius = self.density_radius * self.radius
        return shape_contexts_3d(
            points, surface.keypoints, surface.normals, zeros, self.radius, density_radius
        )
