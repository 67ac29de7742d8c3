"""Weighing the evidence for each model that a segment was registered with."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.clustering import squared_distances
from partwhole.geometry.frames import principal_axes
from partwhole.geometry.points.cloud import thin
from partwhole.recognition import rules
from partwhole.recognition.criteria import Criteria
from partwhole.recognition.index import ModelIndex
from partwhole.recognition.observe import observe, tolerance_for
from partwhole.recognition.polish import polish_and_weigh
from partwhole.recognition.propose import Hypotheses, Proposal
from partwhole.recognition.register import TIE, Refined
from partwhole.recognition.segment import Segment
from partwhole.registration.evidence import Evidence, weigh
from partwhole.registration.observation import Observation
from partwhole.registration.placement import Placement
from partwhole.registration.surfels import oriented_discs

POLISH_POINTS, ROUGH = 256, 0.003  # three times as many, for noise above this
SURFEL_ERROR = 0.02  # what a residual against surfels may overstate
OUTCLASSED = 1.0  # a registration that costs this much more than the best is no rival to a fit
MAX_MISFITS, MAX_TIED_MISFITS = 4, 24  # poses that are judged, while none fits well
MAX_FITTING = 16
ROUGH_TRIES = 4  # a depth camera's points leave more poses open, for the outline to choose among
WHOLE = 0.005  # of the outline unexplained: no pose would explain more
HOPELESS = 0.2  # with this share of points beyond the tolerance, polishing will not make a fit


class Candidate(NamedTuple):
    model: int
    placed: Placement
    seen: Observation
    evidence: Evidence
    segment: Segment
    gap: float  # between its template's code and the segment's
    cost: float  # see rules.cost
    objection: str | None  # why the scan does not fit
    coverage: float

    @property
    def fits(self) -> bool:
        return self.objection is None

    def transform(self) -> Array:
        """(4, 4) from the scan to the normalised model."""
        return np.vstack([self.placed.pose @ self.segment.from_scan(), [0, 0, 0, 1]])

    def ignored(self) -> float:
        """The share of the scan's points that was set aside."""
        return float(1 - self.segment.chosen.mean() * (1 - self.evidence.residuals.strays))


class Finding(NamedTuple):
    """What came of one segment."""

    similar: Hypotheses
    candidates: list[Candidate]  # the best pose of each of a few models


def judge(
    segment: Segment, proposal: Proposal, refined: Refined, index: ModelIndex, criteria: Criteria
) -> Finding:
    """Weigh the best poses in turn, until the rest could no longer change the verdict."""
    hypotheses, best = refined.hypotheses, dict[int, Candidate]()
    tries = Counter[int]()
    # The last segmentation is always weighed, so that even a stranger gets a pose and a reason.
    widest = tolerance_for(segment, 2 * segment.cloud.roughness, criteria.tolerance)
    is_worth_it = segment.partly_hidden or not _are_hopeless(refined, widest).all()
    if not (len(hypotheses.models) and is_worth_it):
        return Finding(proposal.similar, [])
    seen = observe(segment, _first_direction(hypotheses.directions(), segment), criteria)
    is_hopeless = _are_hopeless(refined, seen.tolerance)
    for row, model in enumerate(hypotheses.models.tolist()):
        if _is_settled(list(best.values()), tries.total(), refined.costs[row] - refined.costs[0], criteria):
            break
        if (row and is_hopeless[row]) or (model in best and _needs_no_other_pose(best[model], tries[model])):
            continue
        tries[model] += 1
        view = seen.thinned(len(segment.cloud.points)) if is_hopeless[row] else seen
        found = _candidate(
            segment, view, hypotheses.take(np.array([row])), index, criteria, polish=not is_hopeless[row]
        )
        if (
            found.seen.is_inspection
            and found.seen.viewpoint
            and found.evidence.residuals.fitness > rules.MIN_FITNESS
        ):
            seen = seen._replace(viewpoint=found.seen.viewpoint)  # the next need not sight it afresh
        if model not in best or found.cost < best[model].cost:
            best[model] = found
    return Finding(proposal.similar, list(best.values()))


def _needs_no_other_pose(candidate: Candidate, tries: int) -> bool:
    """A near symmetry gives several poses, and a model is not ruled out while one of them may fit."""
    is_whole = rules.unexplained(candidate.evidence) < WHOLE
    return rules.is_sound(candidate.evidence, candidate.seen) and (
        is_whole or tries >= (ROUGH_TRIES if candidate.seen.is_smooth else 2)
    )


def _are_hopeless(refined: Refined, tolerance: float) -> Array:
    return (refined.residuals > tolerance + SURFEL_ERROR).mean(axis=1) > HOPELESS


def _is_settled(candidates: list[Candidate], tried: int, extra_cost: float, criteria: Criteria) -> bool:
    fitting = [each for each in candidates if each.fits]
    if not fitting:
        return tried >= (MAX_TIED_MISFITS if extra_cost < TIE else MAX_MISFITS)
    size_counts = criteria.scales is not None
    if tried >= MAX_MISFITS and all(
        rules.doubt(each.evidence, each.seen, each.coverage, size_counts)
        and rules.is_sound(each.evidence, each.seen)
        for each in fitting
    ):
        return True  # the verdict is ambiguous whatever else fits
    return extra_cost > OUTCLASSED or len(fitting) > MAX_FITTING


def _candidate(
    segment: Segment,
    seen: Observation,
    hypothesis: Hypotheses,
    index: ModelIndex,
    criteria: Criteria,
    polish: bool,
) -> Candidate:
    model = int(hypothesis.models[0])
    placed = Placement(index.surface(model), hypothesis.poses[0])
    sample = segment.cloud.points[: POLISH_POINTS if seen.noise < ROUGH else 3 * POLISH_POINTS]
    if polish:
        seen, placed, evidence = polish_and_weigh(seen, placed, sample, scaling=criteria.scales is None)
    else:
        evidence = weigh(seen, placed)
    objection = rules.objection(evidence, seen)
    if not objection and criteria.scales is not None and criteria.tolerance is None:
        objection = _other_size(seen, placed, evidence, sample)
    coverage = (
        evidence.coverage
        if seen.viewpoint
        else _coverage_all_round(segment, placed, index.surfels.discs[model])
    )
    cost = rules.cost(evidence, seen) + (rules.OBJECTION_COST if objection else 0)
    return Candidate(
        model, placed, seen, evidence, segment, hypothesis.gaps[0], cost, objection, float(coverage)
    )


def _other_size(seen: Observation, placed: Placement, evidence: Evidence, sample: Array) -> str | None:
    """A small change of size spreads too thinly to pass the tolerance anywhere, but shows in the whole."""
    if evidence.residuals.misfit < 2 * rules.MISFIT_FLOOR:
        return None
    resized = placed.polished(sample, True, seen.tolerance)
    growth = placed.scale() / resized.scale() - 1
    if (
        abs(growth) > rules.RESIZING
        and weigh(seen, resized).residuals.misfit < rules.RESIZED_MISFIT * evidence.residuals.misfit
    ):
        return f"the scan is {abs(growth):.0%} {'larger' if growth > 0 else 'smaller'} than it"
    return None


def _coverage_all_round(segment: Segment, placed: Placement, discs: Array) -> float:
    """For a scan merged from several views: the share of the model's outside that has a point near it."""
    outside = oriented_discs(thin(discs[: np.count_nonzero(discs["run"])], POLISH_POINTS))[0]
    points = segment.cloud.points @ placed.pose[:, :3].T + placed.pose[:, 3]
    reach = np.median(
        np.partition(squared_distances(points[:64], points), min(6, len(points) - 1), axis=1)[
            :, min(6, len(points) - 1)
        ]
    )
    return float(np.mean(squared_distances(outside, points).min(axis=1) <= 2 * reach))


def _first_direction(directions: Array, segment: Segment) -> Array:
    """The best hypothesis's, of (H, 3). A merge has none, and then the scan's thinnest axis is the guess."""
    return directions[0] if directions[0].any() else principal_axes(np.cov(segment.cloud.points.T))[2]
