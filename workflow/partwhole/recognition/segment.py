"""Which of a scan's points may be the object's."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.cloud import Cloud, clean_cloud, is_in_bulk
from partwhole.geometry.points.planes import Table, find_table
from partwhole.geometry.points.viewpoint import Viewpoint, stated_viewpoint
from partwhole.shapes.scan import Scan

MIN_OBJECT_POINTS = 30  # on a table
SAMPLE_POINTS = 1536  # twice a template's, so that the scan's own sampling adds little error


class Segment(NamedTuple):
    """A guess at the object."""

    scan: Scan
    chosen: Array  # (N,) which of the scan's points
    cloud: Cloud  # a sample of those, centred and scaled to an RMS radius of 1
    centre: Array  # (3,) in the scan
    radius: float  # in the scan's units
    table: Table | None  # that was set aside, in the scan's coordinates
    viewpoint: Viewpoint | None  # the sensor's own, in the cloud's coordinates
    partly_hidden: bool = False

    @classmethod
    def of(
        cls, scan: Scan, chosen: Array, table: Table | None = None, cloud: Cloud | None = None
    ) -> "Segment":
        cloud = cloud or clean_cloud(scan.shape.vertices.compress(chosen, axis=0), SAMPLE_POINTS)
        centre, radius = cloud.points.mean(axis=0), float(np.sqrt(cloud.points.var(axis=0).sum())) or 1
        scaled = Cloud((cloud.points - centre) / radius, cloud.weights, cloud.roughness / radius)
        sensor = None if scan.viewpoint is None else (scan.viewpoint - centre) / radius
        return cls(scan, chosen, scaled, centre, radius, table, stated_viewpoint(scaled.points, sensor))

    def from_scan(self) -> Array:
        """The (4, 4) matrix from the scan's coordinates to the cloud's."""
        return np.vstack([np.column_stack([np.eye(3), -self.centre]) / self.radius, [0, 0, 0, 1]])

    def scaled(self, points: Array) -> Array:
        """Points (..., 3) of the scan, in the cloud's coordinates."""
        return (points - self.centre) / self.radius


def segmentations(scan: Scan, whole_only: bool) -> Iterator[Segment]:
    """Likeliest and cheapest first. A large plane may be a table, or the object's own face."""
    points = scan.shape.vertices
    cloud = clean_cloud(points, SAMPLE_POINTS)
    everything, table = Segment.of(scan, np.ones(len(points), bool), cloud=cloud), find_table(cloud)
    above = table.heights(points) > table.margin if table else everything.chosen
    if np.count_nonzero(above) < MIN_OBJECT_POINTS:
        table = None
    likeliest = Segment.of(scan, above, table) if table and table.surrounds else everything
    yield likeliest
    if table and table.surrounds:
        yield everything
    elif table and not len(scan.background):  # within a mask, such a plane is the object's own
        yield Segment.of(scan, above, table)
    # What a mask or a crop lets in of the background lies apart from the object, and would skew its axes.
    bulk = is_in_bulk(likeliest.cloud, likeliest.scaled(points))
    if bulk is not None:
        likeliest = Segment.of(scan, likeliest.chosen & bulk, likeliest.table)
        yield likeliest
    if not whole_only:
        yield likeliest._replace(partly_hidden=True)
