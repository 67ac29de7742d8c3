"""Whether a segment fits the models that it was registered with."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.recognition.propose import Hypotheses, Proposal
from partwhole.recognition.register import Refined
from partwhole.recognition.segment import Segment
from partwhole.registration.result import Registration

# Lengths are in the segment's radii. It fits if this share of it lies within the tolerance.
FITTING_SHARE = 0.9
TOLERANCE, ROUGHNESSES, MAX_ROUGHNESS = 0.008, 4.0, 0.03  # the tolerance grows with the scan's own roughness
MIN_THICKNESS = 0.01  # a flat scan fits any model with a flat face, so it proves nothing
SURE_GAP = 0.08  # a fit whose codes differ more may be a piece of another model, so the search goes on


class Finding(NamedTuple):
    """What came of one segment."""

    segment: Segment
    similar: Hypotheses
    refined: Refined
    misfits: Array  # (H,) up to 1 where the segment fits
    trusted: bool = False  # its best fit says more than the codes do

    def cost(self) -> float:
        return float(self.refined.costs.min(initial=np.inf))

    def misfit(self) -> float:
        return float(self.misfits[0]) if len(self.misfits) else np.inf

    def is_conclusive(self) -> bool:
        return self.misfit() <= 1 and self.refined.hypotheses.gaps[0] < SURE_GAP

    def registrations(self) -> dict[int, Registration]:
        """By model, best first."""
        models, _, poses = self.refined.hypotheses
        errors = np.sqrt((self.refined.residuals**2).mean(axis=1)) * np.linalg.norm(poses[:, 0, :3], axis=1)
        transforms = (np.vstack([pose @ self.segment.from_scan(), [0, 0, 0, 1]]) for pose in poses)
        return dict(zip(models.tolist(), map(Registration, transforms, errors, self.misfits <= 1)))


def judge(segment: Segment, proposal: Proposal, refined: Refined) -> Finding:
    cloud, residuals = segment.cloud, np.sort(refined.residuals)
    tolerance = np.hypot(TOLERANCE, ROUGHNESSES * min(cloud.roughness, MAX_ROUGHNESS))
    misfits = residuals[:, int(FITTING_SHARE * (residuals.shape[1] - 1))] / tolerance
    if np.linalg.eigvalsh(np.cov(cloud.points.T))[0] < max(MIN_THICKNESS, 1.5 * cloud.roughness) ** 2:
        misfits += 1.001
    return Finding(segment, proposal.similar, refined, misfits)
