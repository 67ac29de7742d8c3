"""What a segment tells of its sensor, and the tolerance that follows. Lengths are in the segment's radii."""

import math

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.noise import measure_sampling
from partwhole.geometry.points.viewpoint import Viewpoint, find_viewpoint
from partwhole.geometry.points.voxels import voxel_counts
from partwhole.recognition.criteria import Criteria
from partwhole.recognition.segment import Segment
from partwhole.registration.observation import Observation

EXACT = 0.006  # with less noise than this, a scan is fit for inspection
SURROUNDINGS = 5.0  # background further from the line of sight is outside the image
# The tolerance is the root sum of squares of these three.
NOISES = 7.0  # a depth camera's slow errors are two or three times its noise, and peak at three times that
FLOOR = 0.012  # what tessellation and calibration leave between even the best scan and its model
PER_DISTANCE = 0.003  # of the distance, where that is known: triangulation's errors grow with it
MAX_TOLERANCE = 0.15  # a rougher scan gets a weaker verdict instead
SMOOTHNESS = 1.25  # white noise is the same across a wide patch as across a narrow one, to within this
SOLID_POINTS = 3  # in a cube of 3.5 spacings, which a surface fills with a dozen


def observe(segment: Segment, direction: Array, criteria: Criteria) -> Observation:
    """`direction` (3,) is a guess at the scanner's."""
    scan, cloud = segment.scan, segment.cloud
    own, others = segment.scaled(scan.shape.vertices), np.empty((0, 3))
    if not segment.chosen.all():
        own, others = own.compress(segment.chosen, axis=0), own.compress(~segment.chosen, axis=0)
    sampling = measure_sampling(own, cloud.points)
    spacing, noise = sampling.spacing, sampling.noise
    sample_spacing = max(spacing * math.sqrt(len(own) / len(cloud.points)), 2 * cloud.roughness)
    viewpoint = segment.viewpoint or find_viewpoint(cloud.points, sample_spacing, direction, sampling)
    tolerance = tolerance_for(segment, noise, criteria.tolerance, viewpoint)
    background = np.vstack([others, _nearby(segment, viewpoint)])
    solid = voxel_counts(own, 3.5 * spacing + 2 * noise) >= SOLID_POINTS
    table = segment.table
    if table:
        table = table._replace(
            offset=-float(table.heights(segment.centre)) / segment.radius,
            margin=table.margin / segment.radius,
        )
    variances = np.linalg.eigvalsh(cloud.points.T @ cloud.points / len(cloud.points))
    relief = float(max(variances[0] - noise**2, 0) * max(variances[1], 0)) ** 0.25
    is_smooth = noise > max(SMOOTHNESS * sampling.fine_noise, FLOOR / NOISES)
    reach = 1.15 * math.sqrt(np.einsum("ij,ij->i", cloud.points, cloud.points).max())
    is_inspection = (
        criteria.scales is not None
        and criteria.tolerance is None
        and (noise < (EXACT / 2 if is_smooth else EXACT))
    )
    seen = Observation(
        own,
        solid,
        background,
        viewpoint,
        table,
        spacing,
        noise,
        tolerance,
        criteria.tolerance is not None,
        relief,
        reach,
        is_inspection,
        is_smooth,
    )
    return seen.thinned(seen.pixels**2)


def tolerance_for(
    segment: Segment, noise: float, given: float | None, viewpoint: Viewpoint | None = None
) -> float:
    if given is not None:
        return given / segment.radius
    drift = PER_DISTANCE * viewpoint.distance if viewpoint and viewpoint.is_stated else 0
    return min(math.hypot(NOISES * noise, FLOOR, drift), MAX_TOLERANCE)


def _nearby(segment: Segment, viewpoint: Viewpoint | None) -> Array:
    """The points (M, 3) of the background that appear near the object."""
    if viewpoint is None or not viewpoint.is_stated:
        return np.empty((0, 3))
    rays = segment.scan.background - segment.scan.viewpoint
    along = -(rays @ viewpoint.direction)
    cosine = viewpoint.distance / math.hypot(viewpoint.distance, SURROUNDINGS)
    near = (along > 0) & (along**2 > cosine**2 * np.einsum("ij,ij->i", rays, rays))
    return segment.scaled(segment.scan.background.compress(near, axis=0))
