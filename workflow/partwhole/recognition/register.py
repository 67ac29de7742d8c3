"""Checking hits in 3D: many cheaply, then ever fewer with ever more care."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.cloud import Cloud
from partwhole.recognition.propose import Hits
from partwhole.registration.icp import align
from partwhole.registration.surfels import Surfels

# Lengths are in the scan's RMS radii.
FINE_FLOOR, COARSE_FLOOR = 0.003, 0.015  # residuals below these are as good as none
GAP_WEIGHT = 3.0  # codes see a scan's outline, which tells apart models that all contain its surface
# A scan fits if this share of it lies within the tolerance, which grows with its own roughness.
FITTING_SHARE, TOLERANCE, ROUGHNESSES, MAX_ROUGHNESS = 0.9, 0.008, 4.0, 0.03
MIN_THICKNESS = 0.01  # a flat scan fits any model with a flat face, so it proves nothing


class Round(NamedTuple):
    hits: int
    per_model: int
    points: int
    steps: int
    fine: bool


QUICK = (
    Round(128, 16, 32, 4, False),
    Round(32, 4, 96, 6, False),
    Round(8, 2, 192, 4, True),
    Round(3, 1, 768, 2, True),
)
THOROUGH = (
    Round(1200, 60, 32, 4, False),
    Round(200, 10, 64, 6, False),
    Round(24, 2, 192, 5, True),
    Round(4, 1, 768, 3, True),
)


class Fits(NamedTuple):
    """Refined hits, one for each of a few models, best first."""

    hits: Hits
    costs: Array
    errors: Array  # RMS residuals
    misfits: Array  # up to 1 where the scan fits


def verify(cloud: Cloud, hits: Hits, library: Surfels, rounds: tuple[Round, ...], scaling: bool) -> Fits:
    """`cloud` is centred, with an RMS radius of 1."""
    costs = hits.gaps
    for each in rounds:
        hits = hits.take(_best(costs, hits.models, each.hits, each.per_model))
        residuals = align(
            cloud.points[: each.points], hits.poses, hits.models, library, each.steps, each.fine, scaling
        )
        floor = np.hypot(FINE_FLOOR if each.fine else COARSE_FLOOR, 2 * cloud.roughness)
        costs = np.log1p((residuals / floor) ** 2).mean(axis=1) + GAP_WEIGHT * hits.gaps
    order = np.argsort(costs)
    residuals = np.sort(residuals[order])
    tolerance = np.hypot(TOLERANCE, ROUGHNESSES * min(cloud.roughness, MAX_ROUGHNESS))
    misfits = residuals[:, int(FITTING_SHARE * (residuals.shape[1] - 1))] / tolerance
    if np.linalg.eigvalsh(np.cov(cloud.points.T))[0] < max(MIN_THICKNESS, 1.5 * cloud.roughness) ** 2:
        misfits += 1.001
    return Fits(hits.take(order), costs[order], np.sqrt((residuals**2).mean(axis=1)), misfits)


def _best(costs: Array, models: Array, count: int, per_model: int) -> Array:
    """The rows of the `count` lowest costs, with at most `per_model` for any one model."""
    order = np.lexsort([costs, models])
    places = np.arange(len(order)) - np.searchsorted(models[order], models[order])
    allowed = order[places < per_model]
    return allowed[np.argsort(costs[allowed], kind="stable")[:count]]
