"""The evidence for a pose: what of the scan lies on the model, and what of the model the scan shows.

Lengths are in the observation's radii.
"""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.cloud import spread_indices
from partwhole.geometry.points.viewpoint import Viewpoint
from partwhole.registration.holes import enclosed_gaps, largest_gaps
from partwhole.registration.observation import Observation
from partwhole.registration.outline import AGREES, GAP, SEEN_THROUGH, SKIN, STATES, compare
from partwhole.registration.placement import Placement
from partwhole.registration.rendering import (
    against_visible,
    are_buried,
    are_mixed_pixels,
    render_from_scanner,
)
from partwhole.registration.residuals import MIN_BLEMISH, Residuals, blemish_level, sum_up
from partwhole.registration.slippage import firmness
from partwhole.shapes.shape import Shape

FEW_POINTS = 2000  # a sparser scan's pixels are too coarse to settle any point
EXACT_SHARE = 0.1  # as many points as this share of the image's pixels are looked up in the mesh itself
FIRMNESS_POINTS, LEVEL_POINTS = 400, 64
SIGHTED_ERROR, ESTIMATED_ERROR = 0.02, 0.2  # of a viewpoint, in radians


class Evidence(NamedTuple):
    residuals: Residuals
    lift: float  # of the model's lowest point above the table; 0 without one
    # The rest need a viewpoint.
    outline: Array = np.zeros(STATES)  # (STATES,) the length of the scan's outline in each state
    coverage: float = np.nan  # the share of what should have been seen that was seen
    hole: float = 0.0  # the length of the outline round gaps that look like holes
    buried: float = 0.0  # the share of the points that lie on faces which the model itself hides
    firmness: float = np.inf  # of the part of the model that the scan shows


def weigh(seen: Observation, placed: Placement) -> Evidence:
    lift = float(placed.vertices(seen.table.normal[None]).min() - seen.table.offset) if seen.table else 0.0
    if seen.viewpoint:
        return _weigh_view(seen, seen.viewpoint, placed, lift)
    seen = seen.thinned(_exact_points(seen))
    distances, directions = placed.nearest(seen.points, 2 * seen.tolerance)
    return Evidence(sum_up(seen, seen.points, distances, directions, np.zeros(len(distances), bool)), lift)


def _weigh_view(seen: Observation, viewpoint: Viewpoint, placed: Placement, lift: float) -> Evidence:
    axes, blur = viewpoint.axes(), seen.blur() + placed.surface.overhang / placed.scale()
    points, mesh = seen.points @ axes.T, Shape(placed.vertices(axes), placed.surface.bvh.faces)
    rendering = render_from_scanner(mesh, viewpoint, seen.reach + 2 * blur, seen.spacing, seen.pixels)

    # The face at a point's pixel settles most points. Only the rest are looked up in the mesh.
    distances, directions = against_visible(rendering, points, seen.tolerance)
    level = blemish_level(placed.nearest(seen.points[spread_indices(len(points), LEVEL_POINTS)])[0])
    close = min(seen.tolerance / 2, 4 * seen.noise + MIN_BLEMISH / 2, 0.7 * level)  # so none is a blemish
    few = spread_indices(len(points), FIRMNESS_POINTS)
    few = few[np.abs(distances[few]) <= close]
    firm = firmness(points[few], directions[few])
    unsettled = (
        np.flatnonzero(np.abs(distances) > close) if len(points) > FEW_POINTS else np.arange(len(points))
    )
    if len(unsettled) > 1.5 * _exact_points(seen):
        return _weigh_view(
            seen.thinned(len(points) * _exact_points(seen) // len(unsettled)), viewpoint, placed, lift
        )
    distances[unsettled], away = placed.nearest(seen.points[unsettled], 2 * seen.tolerance)
    directions[unsettled] = away @ axes.T

    # A point on a face that the model hides, as under a rib or through a hole, is not on what it shows.
    on_model = unsettled[distances[unsettled] <= seen.tolerance]
    view_error = SIGHTED_ERROR if seen.is_inspection else ESTIMATED_ERROR
    buried = on_model[are_buried(rendering, points[on_model], seen.tolerance, view_error)]
    if seen.is_inspection:
        distances[buried] = 1.01 * seen.tolerance

    beyond = np.abs(distances) > seen.tolerance
    mixed = np.zeros(len(points), bool)
    mixed[beyond] = are_mixed_pixels(rendering, points[beyond], blur, seen.tolerance)
    others = np.vstack([points.compress(beyond & seen.solid, axis=0), seen.background @ axes.T])
    comparison = compare(rendering, points.compress(~beyond, axis=0), others, blur, seen.tolerance)
    areas, outline = comparison.areas, comparison.lengths * rendering.pixel
    find_holes = largest_gaps if seen.is_inspection else enclosed_gaps
    may_have_hole = 2 * blur < outline[[GAP, SEEN_THROUGH]].sum() < 0.3 * outline.sum()
    return Evidence(
        sum_up(seen, points, distances, directions, mixed),
        lift,
        outline,
        coverage=areas[AGREES] / (areas[[AGREES, GAP, SEEN_THROUGH, SKIN]].sum() or 1),
        hole=find_holes(comparison) * rendering.pixel if may_have_hole else 0.0,
        buried=len(buried) / len(points),
        firmness=firm,
    )


def _exact_points(seen: Observation) -> int:
    return max(FEW_POINTS, round(EXACT_SHARE * seen.pixels**2))
