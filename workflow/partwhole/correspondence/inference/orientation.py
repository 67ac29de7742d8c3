"""Finding which way up a shape is. The network knows only shapes that stand as those it was trained on."""

import math
from typing import NamedTuple

import torch
from scipy.spatial.transform import Rotation
from torch import Tensor

from partwhole.correspondence.model.losses import handedness, similarities
from partwhole.correspondence.model.matcher import Matcher
from partwhole.correspondence.model.surface import Surface
from partwhole.correspondence.model.tensors import tensor
from partwhole.correspondence.model.upright_classifier import UprightClassifier

STARTS = Rotation.create_group("I").as_matrix()  # 60 rotations; none is more than 45 degrees from one
# Each candidate costs a pass of the matcher, and each finalist one more in every round.
CANDIDATES, FINALISTS, ROUNDS = 24, 6, 2
DISTORTION_POINTS = 300  # samples on which a map is judged; the cost is quadratic in them
BATCH = 4  # rotations; more would outgrow the processor's cache

# A rotation's cost is the logarithm of its map's distortion, less these two, which settle near ties.
CLASSIFIER_WEIGHT = 0.04  # for each unit of the upright classifier's log odds
AS_GIVEN_BONUS, AS_GIVEN_ANGLE = 0.2, math.radians(60)  # for lying this near to the expected rotation
MAX_HANDEDNESS = 1.2  # above any map's, so that a mirrored map costs up to 11 times a true one

# The robust fit of a rotation. Lengths are those of a whole of area 1.
NORMAL_LENGTH = 0.2  # normals then count about as much as the points' spread
INLIER_DISTANCE = 0.1  # a point that misses by this, on a bent limb say, counts half
REWEIGHTINGS = 4


class Target(NamedTuple):
    """An upright whole, at N points."""

    points: Tensor  # (N, 3)
    normals: Tensor  # (N, 3)
    distances: Tensor  # (N, N) geodesic
    features: Tensor  # (N, F)

    @classmethod
    def of(cls, matcher: Matcher, whole: Surface, count: int | None = None) -> "Target":
        """Any first few of a surface's samples are spread over all of it."""
        distances = whole.geodesics[:count, :count]
        return cls(whole.centred()[:count], whole.normals[:count], distances, matcher.features(whole)[:count])


class Hypotheses(NamedTuple):
    """R rotations of a surface, each with its map to one target."""

    target: Target
    rotations: Tensor  # (R, 3, 3)
    maps: Tensor  # (R, N)
    costs: Tensor  # (R,)


@torch.no_grad()
def upright(
    matcher: Matcher, classifier: UprightClassifier, surface: Surface, targets: list[Target], expected: Tensor
) -> Tensor:
    """The rotation (3, 3) under which the surface looks upright, and best matches one of the targets."""
    starts = tensor(STARTS) @ expected
    priors, likely = _prior_costs(classifier, surface, starts, expected).topk(CANDIDATES, largest=False)
    features = _features(matcher, surface, starts[likely])
    of_each_target = [_judge(surface, target, starts[likely], features, priors) for target in targets]
    rounds = [min(of_each_target, key=lambda hypotheses: float(hypotheses.costs.min()))]
    for _ in range(ROUNDS):
        last = rounds[-1]
        rotations = _fit_rotations(surface, last.target, last.maps[last.costs.argsort()[:FINALISTS]])
        features = _features(matcher, surface, rotations)
        priors = _prior_costs(classifier, surface, rotations, expected)
        rounds.append(_judge(surface, last.target, rotations, features, priors))
    best = torch.cat([each.costs for each in rounds]).argmin()
    return torch.cat([each.rotations for each in rounds])[best]


def _prior_costs(
    classifier: UprightClassifier, surface: Surface, rotations: Tensor, expected: Tensor
) -> Tensor:
    """What can be said of rotations (R, 3, 3) before any matching."""
    traces = (rotations * expected).sum(dim=(1, 2))
    is_as_given = traces > 1 + 2 * math.cos(AS_GIVEN_ANGLE)
    bonus = torch.where(is_as_given, AS_GIVEN_BONUS, 0.0)
    return -CLASSIFIER_WEIGHT * classifier.log_odds(surface, rotations) - bonus


def _features(matcher: Matcher, surface: Surface, rotations: Tensor) -> Tensor:
    return torch.cat([matcher.features(surface, batch) for batch in rotations.split(BATCH)])


def _judge(
    surface: Surface, target: Target, rotations: Tensor, features: Tensor, priors: Tensor
) -> Hypotheses:
    maps = torch.stack([similarities(target.features, each).argmax(dim=1) for each in features])
    return Hypotheses(target, rotations, maps, priors + _distortion(surface, target, maps).log())


def _distortion(surface: Surface, target: Target, maps: Tensor) -> Tensor:
    """For maps (R, N): the mean error (R,) in geodesic distances, made worse by any mirroring."""
    few = slice(DISTORTION_POINTS)
    geodesics = surface.geodesics[few, few]
    mask = surface.wormhole_mask[few, few] if len(surface.wormhole_mask) else 1
    errors = [((target.distances[each][:, each] - geodesics).abs() * mask).mean() for each in maps[:, few]]
    mirroring = MAX_HANDEDNESS - handedness(surface, target.points[maps], target.normals[maps])
    return torch.stack(errors) * mirroring


def _fit_rotations(surface: Surface, target: Target, maps: Tensor) -> Tensor:
    """The rotations (R, 3, 3) that best lay the surface where maps (R, N) send it.

    A Kabsch fit of points and normals, iteratively reweighted so that bent limbs count less.
    """
    sources = torch.cat([surface.points, NORMAL_LENGTH * surface.normals])
    images = torch.cat([target.points[maps], NORMAL_LENGTH * target.normals[maps]], dim=1)
    is_point = (torch.arange(len(sources), device=sources.device) < len(surface.points))[:, None]

    def centred(rows: Tensor, shares: Tensor) -> Tensor:
        """Points move to their weighted mean; normals stay."""
        centre = (shares * is_point * rows).sum(dim=1, keepdim=True)
        return rows - is_point * centre

    weights = surface.areas.expand(len(maps), -1)
    for _ in range(REWEIGHTINGS):
        shares = (weights / weights.sum(dim=1, keepdim=True)).repeat(1, 2)[..., None]
        centred_sources, centred_images = centred(sources, shares), centred(images, shares)
        rotations = _kabsch(centred_sources, centred_images, shares)
        squared_misses = (centred_sources @ rotations.mT - centred_images).square().sum(dim=-1)
        of_point_and_normal = squared_misses.unflatten(1, (2, -1)).sum(dim=1)
        weights = surface.areas / (of_point_and_normal + INLIER_DISTANCE**2)
    return rotations


def _kabsch(sources: Tensor, images: Tensor, weights: Tensor) -> Tensor:
    """The rotations (R, 3, 3) that best take vectors (R, N, 3) to their images, under weights (R, N, 1)."""
    covariances = (weights * images).mT.double() @ sources.double()
    u, _, v = torch.linalg.svd(covariances)
    u[..., 2] *= torch.linalg.det(u @ v)[:, None]  # never a reflection
    return (u @ v).float()
