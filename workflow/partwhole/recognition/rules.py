"""From evidence to judgement. Lengths are in the segment's radii.

The thresholds were set on simulated scans, and checked on real frames: see docs/viewfit.md.
"""

import math

import numpy as np

from partwhole.registration.evidence import Evidence
from partwhole.registration.observation import Observation
from partwhole.registration.outline import GAP, HIDDEN, RUNS_ON, SEEN_THROUGH, SKIN

# A scan fits a model unless one of these is passed.
MIN_FITNESS = 0.9
MAX_STRAYS = 0.3  # of the object's points
MAX_BURIED = 0.2
MAX_CONTRADICTED = 0.18  # of the outline; a mask's spill and a sensor's ragged edges give up to this
DEFECT_AREA, DEFECT_POINTS = 8.0, 6  # in square tolerances: noise, even a camera's smooth kind, is smaller
CONTACT = 0.02  # besides the tolerance, between a model and its table

RESIZED_MISFIT, RESIZING = 0.5, 0.012  # a change of size by more than this may not cut the misfit so far

# Models are compared by cost.
MISFIT_FLOOR, INSPECTION_FLOOR = 0.001, 0.0005  # what is left of an exact fit
CONTRADICTION_WEIGHT, MIXED_WEIGHT = 3.0, 3.0  # against 1 for an outline that is wholly cut short
OWN_FACE_COST = 1.5  # of setting aside a plane that may well be the object's
OBJECTION_COST, BLEMISH_COST = 0.7, 0.7  # either alone puts a model behind one without it
SAME_COST = 0.12  # sampling and polishing alone make this much difference
RIVAL_MARGIN = 0.5  # a model that costs this much more than the best is ruled out: 1.65 times its misfit
OUTLINE_MARGIN = 6.0  # so is one that leaves this much more of the outline unexplained, in blurs

# A fit is verified only if it is closer than strangers come by chance. Each is a misfit over the relief.
CHANCE, CHANCE_AT_SIZE, CHANCE_FOR_CAMERA = 0.025, 0.04, 0.15
ENOUGH_POINTS = 1500  # with fewer, and with part of the outline missing, chance comes closer
MIN_RELIEF = 0.03
# With more of its outline unexplained a scan is a piece, and must fit as closely as its noise, and firmly.
WHOLE = 0.1
PIECE_NOISES, MIN_FIRMNESS = 3.5, 0.06
# A depth camera's errors are smooth, so they do not average out, and reach this far.
CAMERA_SPACINGS, CAMERA_TOLERANCES = 1.5, 0.36
CAMERA_UNEXPLAINED = 0.3
CAMERA_RELIEF = 2.0  # in tolerances: all thinner rods, or plates, look alike to it
MIXED_SHARES, MIXED_PER_NOISE = (0.02, 0.08), 10.0  # a rougher sensor mixes more pixels at its edges
SPECK, SPECK_MISFIT = 0.001, CHANCE / 4  # a share of the points, and of the relief
LONE_HOLE = 0.02  # with no more of the outline missing elsewhere, a gap is no dropout
MERGED = 0.5  # a scan of several views has no outline to check, and may lack only so much of the model
TOO_LITTLE = "the scan shows too little of it to rule out other things"


def objection(evidence: Evidence, seen: Observation) -> str | None:
    """Why the scan does not fit, if it does not."""
    if evidence.residuals.fitness < MIN_FITNESS or evidence.residuals.strays > MAX_STRAYS:
        return (
            f"only {evidence.residuals.fitness * (1 - evidence.residuals.strays):.0%} of the scan lies on it"
        )
    if has_defect(evidence, seen):
        return "part of the scan departs from it by more than the tolerance"
    if abs(evidence.lift) > seen.tolerance + CONTACT:
        return "it would not stand on the scan's table"
    if evidence.buried > MAX_BURIED or contradicted(evidence) > MAX_CONTRADICTED:
        return "the scanner would have seen it otherwise"
    return None


def has_defect(evidence: Evidence, seen: Observation) -> bool:
    return _stands_out(evidence.residuals.defect, seen.tolerance, seen)


def has_blemish(evidence: Evidence, seen: Observation) -> bool:
    """Whether an otherwise exact scan departs in one place, though maybe within the default tolerance."""
    points, level = evidence.residuals.blemish, evidence.residuals.blemish_level
    is_exact = not seen.is_smooth or level < seen.tolerance / 2
    return not seen.tolerance_is_given and is_exact and _stands_out(points, level, seen)


def _stands_out(points: int, level: float, seen: Observation) -> bool:
    return points >= max(DEFECT_POINTS, DEFECT_AREA * (level / seen.spacing) ** 2)


def contradicted(evidence: Evidence) -> float:
    """The share of the scan's outline at which the scanner saw that the model is wrong."""
    return evidence.outline[[SEEN_THROUGH, SKIN]].sum() / (evidence.outline.sum() or 1)


def cut_short(evidence: Evidence) -> float:
    """The share of the scan's outline past which the model goes on unseen, or the surface without it."""
    return evidence.outline[[GAP, HIDDEN, RUNS_ON]].sum() / (evidence.outline.sum() or 1)


def unexplained(evidence: Evidence) -> float:
    """Both together. Something that was seen to be in the way is half an explanation."""
    hidden = evidence.outline[HIDDEN] / (evidence.outline.sum() or 1)
    return cut_short(evidence) - hidden / 2 + 1.5 * contradicted(evidence)


def outline_rules_out(evidence: Evidence, rival: Evidence, seen: Observation) -> bool:
    """Whether the scan ends where a rival does, and this model does not: at a hole or a shorter side."""
    ours, theirs = (each.outline[[GAP, SEEN_THROUGH, SKIN]].sum() for each in (evidence, rival))
    return bool(rival.outline.any() and ours > 3 * theirs + OUTLINE_MARGIN * seen.blur())


def doubt(evidence: Evidence, seen: Observation, coverage: float, size_counts: bool) -> str | None:
    """Why a fit is too weak to verify, if it is."""
    missing = unexplained(evidence) if seen.viewpoint else 1 - coverage
    if seen.relief < MIN_RELIEF:
        return "the scan is too flat or thin to tell it from other things"
    if evidence.residuals.mixed > np.clip(MIXED_PER_NOISE * seen.noise, *MIXED_SHARES):
        return "too much of the scan lies behind its edges"
    if has_blemish(evidence, seen) and not _is_a_speck(evidence, seen):
        return "the scan departs from it in one place, far beyond its own noise"
    elsewhere = (evidence.outline[[GAP, SEEN_THROUGH]].sum() - evidence.hole) / (evidence.outline.sum() or 1)
    if (
        evidence.hole > 2 * seen.blur()
        and elsewhere < LONE_HOLE
        and missing < 2 * WHOLE
        and (seen.is_inspection or not seen.is_smooth)
    ):
        return "the scan has a hole or a notch that it lacks"
    if seen.table and not seen.table.surrounds:
        return "only without a plane that may be the object's own"
    if missing > MERGED and not seen.viewpoint:
        return TOO_LITTLE
    is_exact = evidence.residuals.misfit <= PIECE_NOISES * seen.noise + MISFIT_FLOOR
    is_piece = missing > WHOLE and not (is_exact and evidence.firmness >= MIN_FIRMNESS)
    weight = math.sqrt(min(len(seen.points) / ENOUGH_POINTS, 1)) * max(1 - 1.5 * missing, 0.25)
    if (
        evidence.residuals.misfit <= (CHANCE_AT_SIZE if size_counts else CHANCE) * weight * seen.relief
        and not is_piece
    ):
        return None
    if _is_all_a_camera_allows(evidence, seen, missing, coverage):
        return (
            None if size_counts else "a scan this rough can be verified only by its size too; give its units"
        )
    if missing > WHOLE:
        return TOO_LITTLE
    return "the scan is too rough or sparse to rule out other things"


def _is_a_speck(evidence: Evidence, seen: Observation) -> bool:
    """A laser's errors have a long tail, so a few of its points depart even from a very close fit."""
    is_close = evidence.residuals.misfit <= SPECK_MISFIT * seen.relief
    return is_close and not seen.is_inspection and evidence.residuals.blemish < SPECK * len(seen.points)


def _is_all_a_camera_allows(evidence: Evidence, seen: Observation, missing: float, coverage: float) -> bool:
    chance = CHANCE_FOR_CAMERA * min(1 - missing, coverage**2) * seen.relief
    allowed = min(CAMERA_SPACINGS * seen.spacing, CAMERA_TOLERANCES * seen.tolerance, chance)
    is_whole = seen.viewpoint is not None and missing <= CAMERA_UNEXPLAINED
    is_resolved = len(seen.points) >= ENOUGH_POINTS * 2 / 3 and seen.relief >= CAMERA_RELIEF * seen.tolerance
    return seen.is_smooth and is_whole and is_resolved and evidence.residuals.misfit <= allowed


def cost(evidence: Evidence, seen: Observation) -> float:
    """Like a negative log-likelihood, for each independent patch: about 0 for an exact and whole fit."""
    misfit = math.hypot(
        min(evidence.residuals.misfit, 1), INSPECTION_FLOOR if seen.is_inspection else MISFIT_FLOOR
    )
    surface = math.log(misfit / MISFIT_FLOOR) + MIXED_WEIGHT * evidence.residuals.mixed
    outline = cut_short(evidence) + CONTRADICTION_WEIGHT * contradicted(evidence)
    surface += BLEMISH_COST if has_blemish(evidence, seen) else 0
    return surface + outline + (OWN_FACE_COST if seen.table and not seen.table.surrounds else 0)


def is_sound(evidence: Evidence, seen: Observation) -> bool:
    """Whether no point speaks against the pose."""
    return not objection(evidence, seen) and not has_blemish(evidence, seen)
