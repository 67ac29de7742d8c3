"""A scanner's viewpoint, made exact with the model's help: from there, the two look the same."""

import math

import numpy as np

from partwhole.geometry.frames import unit
from partwhole.geometry.points.viewpoint import MAX_NEARNESS, NEARNESS_STEP, Viewpoint
from partwhole.registration.observation import Observation
from partwhole.registration.outline import unmeasured
from partwhole.registration.placement import Placement
from partwhole.registration.rendering import are_buried, render_from_scanner
from partwhole.shapes.shape import Shape

POINTS, PIXELS = 15_000, 200
TURNS, MOVES = (0.16, 0.08, 0.04, 0.02, 0.01), 3  # radians, and the moves at each
STEPS = np.vstack([np.eye(3), -np.eye(3)])  # across the line of sight, and along it


def sight(seen: Observation, start: Viewpoint, placed: Placement) -> Viewpoint:
    """Hooke and Jeeves's pattern search, for the fewest points hidden and pixels unmeasured."""
    seen = seen.thinned(POINTS)

    def mismatch(viewpoint: Viewpoint) -> int:
        axes = viewpoint.axes()
        mesh = Shape(placed.vertices(axes), placed.surface.bvh.faces)
        rendering = render_from_scanner(mesh, viewpoint, seen.reach, seen.spacing, PIXELS)
        points = seen.points @ axes.T
        hidden = np.count_nonzero(are_buried(rendering, points, seen.tolerance, 0.0))
        return int(hidden) + unmeasured(rendering, points)

    best, least = start, mismatch(start)
    for turn in TURNS:
        for _ in range(MOVES):
            before = least
            for a, b, c in turn * STEPS:
                nearness = 1 / best.distance + c * NEARNESS_STEP
                if least and -1e-9 < nearness <= MAX_NEARNESS:
                    distance = 1 / nearness if nearness > 1e-9 else math.inf
                    tried = Viewpoint(unit([a, b, 1] @ best.axes()), distance)
                    if (count := mismatch(tried)) < least:
                        best, least = tried, count
            if least == before:
                break
    return best
