"""Which of a scan's points may be the object's."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.cloud import Cloud, clean_cloud
from partwhole.geometry.points.planes import find_table

SAMPLE_POINTS = 1536  # twice a template's, so that the scan's own sampling adds little error


class Segment(NamedTuple):
    """A guess at the object, centred and scaled to an RMS radius of 1."""

    cloud: Cloud
    centre: Array  # (3,) in the scan
    radius: float  # in the scan's units
    partly_hidden: bool

    @classmethod
    def of(cls, cloud: Cloud, partly_hidden: bool = False) -> "Segment":
        centre, radius = cloud.points.mean(axis=0), np.sqrt(cloud.points.var(axis=0).sum()) or 1
        scaled = Cloud((cloud.points - centre) / radius, cloud.weights, cloud.roughness / radius)
        return cls(scaled, centre, radius, partly_hidden)

    def from_scan(self) -> Array:
        """The (4, 4) matrix from the scan's coordinates to the cloud's."""
        return np.vstack([np.column_stack([np.eye(3), -self.centre]) / self.radius, [0, 0, 0, 1]])


def segmentations(points: Array) -> Iterator[Segment]:
    """Likeliest and cheapest first. A large plane among points (N, 3) may be a table, or the object's."""
    everything = clean_cloud(points, SAMPLE_POINTS)
    table = find_table(points, everything)
    likeliest = clean_cloud(table.above, SAMPLE_POINTS) if table and table.surrounds else everything
    yield Segment.of(likeliest)
    if table:
        yield Segment.of(everything if table.surrounds else clean_cloud(table.above, SAMPLE_POINTS))
    yield Segment.of(likeliest, partly_hidden=True)
