"""Giving a pose its best chance before it is judged: on the mesh itself, and from the right viewpoint."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.cloud import thin
from partwhole.geometry.points.viewpoint import Viewpoint
from partwhole.recognition import rules
from partwhole.registration.evidence import Evidence, weigh
from partwhole.registration.observation import Observation
from partwhole.registration.placement import Placement
from partwhole.registration.sighting import sight

EDGE_POINTS = 96  # of those that depart, added to pull an overhanging edge in
SIDE_DOUBT, SIDE_POINTS = 0.35, 3000  # with more doubt than this, the other side is tried, on so many points
SEVERAL_VIEWS = 0.05  # with this share of its points on faces that the model hides, a scan may be of several


class Weighed(NamedTuple):
    seen: Observation
    placed: Placement
    evidence: Evidence

    @classmethod
    def of(cls, seen: Observation, placed: Placement) -> "Weighed":
        return cls(seen, placed, weigh(seen, placed))

    def seen_from(self, viewpoint: Viewpoint | None) -> "Weighed":
        return Weighed.of(self.seen._replace(viewpoint=viewpoint), self.placed)


def polish_and_weigh(seen: Observation, placed: Placement, sample: Array, scaling: bool) -> Weighed:
    """`sample` (N, 3) are a few of the observation's points, spread evenly."""
    weighed = Weighed.of(seen, placed.polished(sample, scaling, seen.tolerance))
    if weighed.evidence.residuals.fitness + weighed.evidence.buried < rules.MIN_FITNESS:
        return weighed
    if seen.viewpoint and not seen.viewpoint.is_stated:
        weighed = _from_best_viewpoint(weighed, seen.viewpoint)
    return (
        weighed if rules.is_sound(weighed.evidence, seen) else _with_edges_pulled_in(weighed, sample, scaling)
    )


def _from_best_viewpoint(weighed: Weighed, viewpoint: Viewpoint) -> Weighed:
    """Nothing overlaps from the opposite side either, and a scan of several views may hide little."""
    seen, placed, evidence = weighed
    if _doubt(evidence) > SIDE_DOUBT and (seen.is_smooth or evidence.buried > SEVERAL_VIEWS):
        opposite = Viewpoint(-viewpoint.direction, np.inf)
        if _doubt(weigh(seen._replace(viewpoint=opposite).thinned(SIDE_POINTS), placed)) < 0.7 * _doubt(
            evidence
        ):
            weighed, viewpoint = weighed.seen_from(opposite), opposite
    hides_some = weighed.evidence.buried * len(seen.points) >= rules.DEFECT_POINTS / 2
    if seen.is_inspection and (hides_some or weighed.evidence.hole > 2 * seen.blur()):
        weighed = weighed.seen_from(sight(seen, viewpoint, placed))
    return weighed.seen_from(None) if weighed.evidence.buried > SEVERAL_VIEWS else weighed


def _doubt(evidence: Evidence) -> float:
    return rules.cut_short(evidence) + rules.CONTRADICTION_WEIGHT * evidence.buried


def _with_edges_pulled_in(weighed: Weighed, sample: Array, scaling: bool) -> Weighed:
    """A sample has too few points at the edges to stop a flat or straight part from sliding."""
    seen, placed, evidence = weighed
    edges = thin(evidence.residuals.departing, EDGE_POINTS) if len(evidence.residuals.departing) else None
    if edges is None:
        return weighed
    pulled = placed.polished(np.vstack([sample, edges]), scaling, seen.tolerance)
    if np.mean(pulled.nearest(edges)[0] < evidence.residuals.blemish_level) < 0.5:
        return weighed
    return min(weighed, Weighed.of(seen, pulled), key=lambda each: rules.cost(each.evidence, seen))
