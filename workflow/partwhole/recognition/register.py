"""Refining hypotheses by ICP: many cheaply, then ever fewer with ever more care."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.jit import kernel
from partwhole.recognition.propose import Hypotheses
from partwhole.recognition.segment import Segment
from partwhole.registration.icp import align
from partwhole.registration.surfels import Surfels

FINE_FLOOR, COARSE_FLOOR = 0.003, 0.015  # in the segment's radii: what surfels leave even of a perfect fit
GAP_WEIGHT = 3.0  # codes see a scan's outline, which tells apart models that all contain its surface
SAME_POSE = 0.03  # in radians and radii: two such hypotheses would converge
TIE = 0.12  # a cost this near to the best may be a look-alike's, which must not be crowded out
# So many ties are kept, a quarter of them of one model: a near symmetry gives it many poses.
TIES, INSPECTION_TIES = 16, 64  # the latter where size counts


class Round(NamedTuple):
    hypotheses: int  # or more, if they are tied
    per_model: int
    points: int
    steps: int
    fine: bool
    outclassed: float = np.inf  # one that costs this much more than the best is dropped at once


UNCUT_ROUNDS = (
    Round(hypotheses=128, per_model=16, points=32, steps=4, fine=False),
    Round(hypotheses=32, per_model=4, points=96, steps=6, fine=False, outclassed=1.2),
    Round(hypotheses=8, per_model=3, points=192, steps=4, fine=True, outclassed=0.7),
    Round(hypotheses=3, per_model=3, points=512, steps=0, fine=True, outclassed=0.7),
)
CUT_ROUNDS = (
    Round(hypotheses=1200, per_model=60, points=32, steps=4, fine=False),
    Round(hypotheses=200, per_model=10, points=64, steps=6, fine=False),
    Round(hypotheses=24, per_model=3, points=192, steps=5, fine=True, outclassed=0.7),
    Round(hypotheses=4, per_model=3, points=512, steps=1, fine=True, outclassed=0.7),
)


class Refined(NamedTuple):
    """A few poses of a few models, best first."""

    hypotheses: Hypotheses
    costs: Array  # (H,)
    residuals: Array  # (H, N) each point's distance from the surface, in the segment's radii


def register(segment: Segment, hypotheses: Hypotheses, surfels: Surfels, size_counts: bool) -> Refined:
    cloud, costs = segment.cloud, hypotheses.gaps
    rounds = CUT_ROUNDS if segment.partly_hidden else UNCUT_ROUNDS
    ties = INSPECTION_TIES if size_counts else TIES
    for each in rounds:
        rows = _survivors(
            costs, hypotheses.models, hypotheses.poses, each.hypotheses, each.per_model, each.outclassed, ties
        )
        hypotheses = hypotheses.take(rows)
        points, (models, _, poses, views) = cloud.points[: each.points], hypotheses
        # Walls cost time, and matter only once a pose is near.
        views = views if each is not rounds[0] else np.zeros_like(views)
        residuals = align(points, poses, models, views, surfels, each.steps, each.fine, not size_counts)
        floor = np.hypot(FINE_FLOOR if each.fine else COARSE_FLOOR, 2 * cloud.roughness)
        cauchy_loss = np.log1p((residuals / floor) ** 2).mean(axis=1)
        costs = cauchy_loss + GAP_WEIGHT * hypotheses.gaps
    order = np.argsort(costs)
    return Refined(hypotheses.take(order), costs[order], residuals[order])


@kernel
def _survivors(
    costs: Array, models: Array, poses: Array, count: int, per_model: int, outclassed: float, ties: int
) -> Array:
    """The rows of the lowest costs: `count` and any ties, in distinct poses, and `per_model` of one model."""
    order = np.argsort(costs, kind="mergesort")
    kept, before, held = np.empty(len(order), np.int64), np.full(len(order), -1), 0
    latest = np.full(models.max() + 1 if len(models) else 0, -1)  # with `before`, a list for each model
    for row in order:
        is_tied = costs[row] < costs[order[0]] + TIE and held < ties
        if (held >= count and not is_tied) or costs[row] > costs[order[0]] + outclassed:
            break
        other, siblings, repeated = latest[models[row]], 0, False
        scale = poses[row, 0, 0] ** 2 + poses[row, 0, 1] ** 2 + poses[row, 0, 2] ** 2
        while other >= 0:
            change = 0.0
            for i in range(3):
                for j in range(4):
                    change += (poses[row, i, j] - poses[other, i, j]) ** 2
            other, siblings, repeated = (
                before[other],
                siblings + 1,
                repeated or change < 2 * SAME_POSE**2 * scale,
            )
        if siblings < (max(per_model, ties // 4) if is_tied else per_model) and not repeated:
            before[row], latest[models[row]], kept[held] = latest[models[row]], row, row
            held += 1
    return kept[:held]
