"""The neighbourhoods that local descriptors summarise, in both `bof` and `sqfd`."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from partwhole.arrays import Array
from partwhole.descriptors.shape_context_3d import relief_directions, shape_contexts_3d
from partwhole.geometry.points.grid import densities, make_grid
from partwhole.methods.shared.former import WithFormerSettings
from partwhole.methods.shared.keypoints import Surface
from partwhole.settings import Config, setting

RELIEF_STRIDE = 8  # a mean direction needs only one point in so many
TIE_BREAK = 1e-3  # a random direction this long decides where the relief is the same all round


@dataclass(frozen=True)
class Support(WithFormerSettings):
    """The points round a keypoint that vote in its descriptor. Lengths are in diagonals."""

    section = "support"
    former: ClassVar[Config] = {"azimuth": "random"}

    samples: int = setting(50_000, minimum=10, maximum=1_000_000)
    radius: float = setting(0.08, exclusiveMinimum=0, maximum=1)
    density_radius: float = setting(0.2, exclusiveMinimum=0, maximum=1)  # as a share of `radius`
    azimuth: str = setting("relief", enum=["relief", "random"])

    def shape_contexts(self, surface: Surface, points: Array, rng: np.random.Generator) -> Array:
        """(K, 1980), from the votes of points (N, 3)."""
        keypoints, normals = surface.keypoints, surface.normals
        around = densities(points, self.density_radius * self.radius)
        zeros = rng.normal(size=keypoints.shape)
        if self.azimuth == "relief":
            few = slice(None, None, RELIEF_STRIDE)
            relief = relief_directions(points[few], around[few], keypoints, normals, self.radius)
            zeros = relief + TIE_BREAK * zeros
        return shape_contexts_3d(make_grid(points, self.radius), around, keypoints, normals, zeros)
