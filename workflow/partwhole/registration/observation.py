"""A scan as the evidence is weighed on it: its points, its sensor, and the tolerances that follow."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.planes import Table
from partwhole.geometry.points.viewpoint import Viewpoint
from partwhole.geometry.points.voxels import voxel_numbers

PIXELS, INSPECTION_PIXELS = 160, 400
GAP_SPACINGS = 1.3  # random points leave a gap this wide at one place in 200
EDGE_SLACK = 0.006  # in radii; and twice the noise, or four times where a camera's window smears its edges


class Observation(NamedTuple):
    """Centred on the object, with lengths in its RMS radii."""

    points: Array  # (N, 3) of the object
    solid: Array  # (N,) those with neighbours enough to be surface, not strays
    background: Array  # (M, 3) what else the sensor saw nearby
    viewpoint: Viewpoint | None  # none for a scan merged from several
    table: Table | None  # a plane that was set aside
    spacing: float
    noise: float
    tolerance: float  # the largest deviation that still counts as the same shape
    tolerance_is_given: bool  # by the user
    relief: float  # the geometric mean of its standard deviations along its two thinner axes
    reach: float  # of its solid points from its centre, with some to spare
    is_inspection: bool  # it is exact and of a known size, so it is looked at more closely, and slowly
    is_smooth: bool  # its noise is alike at neighbouring points

    @property
    def pixels(self) -> int:
        """The most across it, when it is compared with a model."""
        return INSPECTION_PIXELS if self.is_inspection else PIXELS

    def blur(self) -> float:
        """How far sideways the sensor may have put an edge from its true place."""
        return float(GAP_SPACINGS * self.spacing + EDGE_SLACK + (4 if self.is_smooth else 2) * self.noise)

    def near_solid(self, points: Array) -> Array:
        """Which of some points (M, 3) of the same scan belong to the object, and not to a table or strays."""
        solid = self.points[self.solid]
        voxels = voxel_numbers(np.vstack([solid, points]), 3 * self.spacing)
        near = voxels[len(solid) :] <= voxels[: len(solid)].max(initial=-1)
        return near & (self.table.heights(points) > self.table.margin) if self.table else near

    def thinned(self, count: int) -> "Observation":
        if len(self.points) <= count:
            return self
        kept = np.random.default_rng(0).random(len(self.points)) < count / len(self.points)
        spacing = self.spacing * np.sqrt(len(self.points) / count)
        return self._replace(points=self.points[kept], solid=self.solid[kept], spacing=spacing)
