"""Refining hypotheses by ICP: many cheaply, then ever fewer with ever more care."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.recognition.propose import Hypotheses
from partwhole.recognition.segment import Segment
from partwhole.registration.icp import align
from partwhole.registration.surfels import Surfels

FINE_FLOOR, COARSE_FLOOR = 0.003, 0.015  # in the segment's radii: what surfels leave even of a perfect fit
GAP_WEIGHT = 3.0  # codes see a scan's outline, which tells apart models that all contain its surface


class Round(NamedTuple):
    hypotheses: int
    per_model: int
    points: int
    steps: int
    fine: bool


UNCUT_ROUNDS = (
    Round(hypotheses=128, per_model=16, points=32, steps=4, fine=False),
    Round(hypotheses=32, per_model=4, points=96, steps=6, fine=False),
    Round(hypotheses=8, per_model=2, points=192, steps=4, fine=True),
    Round(hypotheses=3, per_model=1, points=768, steps=2, fine=True),
)
CUT_ROUNDS = (
    Round(hypotheses=1200, per_model=60, points=32, steps=4, fine=False),
    Round(hypotheses=200, per_model=10, points=64, steps=6, fine=False),
    Round(hypotheses=24, per_model=2, points=192, steps=5, fine=True),
    Round(hypotheses=4, per_model=1, points=768, steps=3, fine=True),
)


class Refined(NamedTuple):
    """One hypothesis for each of a few models, best first."""

    hypotheses: Hypotheses
    costs: Array  # (H,)
    residuals: Array  # (H, N) each point's distance from the surface, in the segment's radii


def register(segment: Segment, hypotheses: Hypotheses, surfels: Surfels, size_counts: bool) -> Refined:
    cloud, costs = segment.cloud, hypotheses.gaps
    for each in CUT_ROUNDS if segment.partly_hidden else UNCUT_ROUNDS:
        hypotheses = hypotheses.take(_best(costs, hypotheses.models, each.hypotheses, each.per_model))
        models, gaps, poses = hypotheses
        residuals = align(
            cloud.points[: each.points], poses, models, surfels, each.steps, each.fine, not size_counts
        )
        floor = np.hypot(FINE_FLOOR if each.fine else COARSE_FLOOR, 2 * cloud.roughness)
        cauchy_loss = np.log1p((residuals / floor) ** 2).mean(axis=1)
        costs = cauchy_loss + GAP_WEIGHT * gaps
    order = np.argsort(costs)
    return Refined(hypotheses.take(order), costs[order], residuals[order])


def _best(costs: Array, models: Array, count: int, per_model: int) -> Array:
    """The rows of the `count` lowest costs, with at most `per_model` for any one model."""
    order = np.lexsort([costs, models])
    places = np.arange(len(order)) - np.searchsorted(models[order], models[order])
    allowed = order[places < per_model]
    return allowed[np.argsort(costs[allowed], kind="stable")[:count]]
