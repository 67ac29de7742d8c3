"""Hypotheses of model and pose, from the templates whose codes are nearest to a segment's."""

import math
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.descriptors.occupancy import occupancy_codes, principal_frames
from partwhole.geometry.frames import unit
from partwhole.geometry.points.cloud import Cloud
from partwhole.recognition.index import ModelIndex, TemplateIndex
from partwhole.recognition.segment import Segment
from partwhole.recognition.templates import CODE_SCALE

UNCUT_HYPOTHESES, CUT_HYPOTHESES = 256, 2400  # a cut template is seldom cut just as the scan is
SIZE_SLACK = 1.4  # the factor by which a template may misjudge a known size
SIZED_SURPLUS = 4  # times as many are fetched where size counts, since most are then dropped
# Of two principal axes with this ratio of variances: they may swap, or lie anywhere in their plane.
MAY_SWAP, MAY_TURN = 0.5, 0.75
MIN_FACING = -0.1  # the cosine between a template's view and the sensor's; a merge has 0
RIGHT_HANDED_SIGNS = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])


class Hypotheses(NamedTuple):
    models: Array  # (H,)
    gaps: Array  # (H,) squared distances between codes
    poses: Array  # (H, 3, 4) from the segment's cloud to the normalised model
    views: Array  # (H, 3) from the model towards the template's camera; zero for a merge of several

    def take(self, rows: Array) -> "Hypotheses":
        return Hypotheses(*(each[rows] for each in self))

    def directions(self) -> Array:
        """The same views (H, 3), in the segment's frame."""
        return unit(np.einsum("hi,hij->hj", self.views, self.poses[:, :, :3]))


class Proposal(NamedTuple):
    """Each is ordered by gap."""

    similar: Hypotheses  # never empty; they order the models that do not fit
    possible: Hypotheses  # those worth registering


def propose(segment: Segment, index: ModelIndex, scales: Array | None) -> Proposal:
    """`scales` (T,), if size counts, take the scan's lengths to each normalised model's."""
    templates, count = (
        (index.cut, CUT_HYPOTHESES) if segment.partly_hidden else (index.uncut, UNCUT_HYPOTHESES)
    )
    nearest = nearest_templates(segment.cloud, templates, count if scales is None else SIZED_SURPLUS * count)
    possible = np.ones(len(nearest.models), bool)
    if scales is not None:
        corrections = (
            segment.radius * scales[nearest.models] / np.linalg.norm(nearest.poses[:, 0, :3], axis=1)
        )
        nearest.poses[:, :, :3] *= corrections[:, None, None]
        possible &= np.abs(np.log(corrections)) < np.log(SIZE_SLACK)
    if segment.viewpoint:
        # A template seen from the other side is the inside of the scan's outside, or the like.
        possible &= nearest.directions() @ segment.viewpoint.direction > MIN_FACING
        nearest = nearest._replace(views=unit(nearest.poses[:, :, :3] @ segment.viewpoint.direction))
    likely = nearest.take(possible)
    return Proposal(likely if possible.any() else nearest, likely)


def nearest_templates(cloud: Cloud, index: TemplateIndex, count: int) -> Hypotheses:
    """Up to `count`, nearest first."""
    codes, frames = index.templates
    our_frames = possible_frames(cloud)
    our_codes = occupancy_codes(cloud.points, np.tile(cloud.weights, (len(our_frames), 1)), our_frames)
    rough_gaps, ids = index.inverted_file.search(our_codes * CODE_SCALE, max(count // 3, 1))
    best = np.argsort(rough_gaps, axis=None)[: min(count, (ids >= 0).sum())]
    ours = best // ids.shape[1]
    models, templates = np.divmod(ids.ravel()[best], codes.shape[1])
    gaps = ((codes[models, templates] / CODE_SCALE - our_codes[ours]) ** 2).sum(axis=1)
    last_rows = np.tile([0, 0, 0, 1], (len(our_frames), 1, 1))
    to_frames = np.linalg.inv(np.concatenate([our_frames, last_rows], axis=1))
    poses = frames[models, templates].astype(float) @ to_frames[ours]
    return Hypotheses(models, gaps, poses, index.views[templates]).take(np.argsort(gaps))


def possible_frames(cloud: Cloud) -> Array:
    """The frames (F, 3, 4) that a like set might have. Axes have no sign, and close ones may turn or swap."""
    frame = principal_frames(cloud.points, cloud.weights[None])[0]
    variances = cloud.weights @ ((cloud.points - frame[:, 3]) @ frame[:, :3]) ** 2
    turns = [np.eye(3)]
    for a, b in ((0, 1), (1, 2)):
        ratio = variances[b] / (variances[a] or 1)
        angles = (90, 45, -45) if ratio > MAY_TURN else (90,) if ratio > MAY_SWAP else ()
        turns += [_turn(a, b, math.radians(angle)) for angle in angles]
    changes = (np.array(turns)[:, None] * RIGHT_HANDED_SIGNS[:, None]).reshape(-1, 3, 3)
    frames = np.tile(frame, (len(changes), 1, 1))
    frames[:, :, :3] = frame[:, :3] @ changes
    return frames


def _turn(a: int, b: int, angle: float) -> Array:
    """The rotation (3, 3) in the plane of two axes."""
    cos, sin, turn = math.cos(angle), math.sin(angle), np.eye(3)
    turn[[a, a, b, b], [a, b, a, b]] = cos, -sin, sin, cos
    return turn
