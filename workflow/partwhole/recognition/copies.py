"""Whether two models are one shape, saved twice."""

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.mesh.bvh import nearest_on_mesh
from partwhole.geometry.points.cloud import thin
from partwhole.recognition.criteria import Criteria
from partwhole.recognition.index import ModelIndex
from partwhole.recognition.judge import Candidate
from partwhole.registration.icp import align_on_mesh
from partwhole.registration.surfels import oriented_discs

SAME = 0.0015  # of a model's size: what another tessellation, or a file's rounding, may move its surface
QUICK_POINTS, ALIGNING_STEPS = 300, 6


def are_copies(first: Candidate, second: Candidate, index: ModelIndex, criteria: Criteria) -> bool:
    for guess in (np.eye(4), second.transform() @ np.linalg.inv(first.transform())):
        scale = _scale_between(first.model, second.model, guess, index)
        if scale is not None:
            scales = criteria.scales
            return scales is None or abs(scale * scales[first.model] / scales[second.model] - 1) <= 2 * SAME
    return False


def _scale_between(first: int, second: int, guess: Array, index: ModelIndex) -> float | None:
    """The scale at which one model, placed near `guess` (4, 4), and another each lie wholly on the other."""
    if (first, second) in index.copies:
        return index.copies[first, second]
    ours, theirs = (oriented_discs(index.surfels.discs[model])[0] for model in (first, second))
    few = thin(ours, QUICK_POINTS)
    pose = align_on_mesh(few, guess[:3], index.surface(second).bvh, ALIGNING_STEPS, True, 10 * SAME)
    back = np.linalg.inv(np.vstack([pose, [0, 0, 0, 1]]))[:3]
    for points, matrix, model in ((few, pose, second), (ours, pose, second), (theirs, back, first)):
        moved = points @ matrix[:, :3].T + matrix[:, 3]
        if nearest_on_mesh(index.surface(model).bvh, moved, 2 * SAME)[0].max() > SAME:
            return None
    index.copies[first, second] = float(np.linalg.norm(pose[0, :3]))
    return index.copies[first, second]
