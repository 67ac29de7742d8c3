"""Finding which way up a shape is. The network knows only shapes that stand as those it was trained on."""

import math
from typing import NamedTuple

import torch
from scipy.spatial.transform import Rotation
from torch import Tensor

from partwhole.correspondence.model.losses import handedness, similarities
from partwhole.correspondence.model.matcher import Matcher
from partwhole.correspondence.model.surface import Surface, tensor
from partwhole.correspondence.model.upright_classifier import Compass

STARTS = Rotation.create_group("I").as_matrix()  # 60 rotations; none is more than 45 degrees from one
CANDIDATES, FINALISTS, ROUNDS = 24, 6, 2
MISFIT_POINTS = 300
BATCH = 4  # more would outgrow the processor's cache
# Against the logarithm of the misfit: the compass's log odds, and being near the expected rotation.
COMPASS_WEIGHT, AS_GIVEN = 0.04, 0.2


class Target(NamedTuple):
    """An upright whole, at N points."""

    points: Tensor  # (N, 3)
    normals: Tensor  # (N, 3)
    distances: Tensor  # (N, N)
    features: Tensor  # (N, F)

    @classmethod
    def of(cls, matcher: Matcher, whole: Surface, count: int | None = None) -> "Target":
        """Any first few of a surface's samples are spread over all of it."""
        distances = whole.distances[:count, :count]
        return cls(whole.centred()[:count], whole.normals[:count], distances, matcher.features(whole)[:count])


@torch.no_grad()
def upright(
    matcher: Matcher, compass: Compass, surface: Surface, targets: list[Target], expected: Tensor
) -> Tensor:
    """The rotation (3, 3) under which the surface looks upright, and best matches one of the targets."""

    def doubts(rotations: Tensor) -> Tensor:
        near = (rotations * expected).sum(dim=(1, 2)) > 1 + 2 * math.cos(math.radians(60))
        return -COMPASS_WEIGHT * compass.odds(surface, rotations) - AS_GIVEN * near

    rotations = tensor(STARTS) @ expected
    doubt, likely = doubts(rotations).topk(CANDIDATES, largest=False)
    rotations = rotations[likely]
    features = _features(matcher, surface, rotations)
    options = [
        (target, maps := _nearest(target, features), doubt + _misfit(surface, target, maps))
        for target in targets
    ]
    target, maps, costs = min(options, key=lambda option: float(option[2].min()))
    tried = [(rotations, costs)]
    for _ in range(ROUNDS):
        rotations = _fit_rotations(surface, target, maps[costs.argsort()[:FINALISTS]])
        maps = _nearest(target, _features(matcher, surface, rotations))
        costs = doubts(rotations) + _misfit(surface, target, maps)
        tried.append((rotations, costs))
    rotations, costs = map(torch.cat, zip(*tried))
    return rotations[costs.argmin()]


def _features(matcher: Matcher, surface: Surface, rotations: Tensor) -> Tensor:
    return torch.cat([matcher.features(surface, batch) for batch in rotations.split(BATCH)])


def _nearest(target: Target, features: Tensor) -> Tensor:
    return torch.stack([similarities(target.features, each).argmax(dim=1) for each in features])


def _misfit(surface: Surface, target: Target, maps: Tensor) -> Tensor:
    """For maps (R, N): the logarithm of the mean error in distances, made worse by any mirroring."""
    few = slice(MISFIT_POINTS)
    distances, trust = surface.distances[few, few], surface.trust[few, few] if len(surface.trust) else 1
    errors = [((target.distances[each][:, each] - distances).abs() * trust).mean() for each in maps[:, few]]
    mirroring = 1.2 - handedness(surface, target.points[maps], target.normals[maps])
    return (torch.stack(errors) * mirroring).log()


def _fit_rotations(surface: Surface, target: Target, maps: Tensor) -> Tensor:
    """The rotations (R, 3, 3) that best lay the surface where maps (R, N) send it. Bent limbs count less."""
    sources = torch.cat([surface.points, 0.2 * surface.normals])
    images = torch.cat([target.points[maps], 0.2 * target.normals[maps]], dim=1)
    is_point = (torch.arange(len(sources), device=sources.device) < len(surface.points))[:, None]
    weights = surface.areas.expand(len(maps), -1)
    for _ in range(4):
        share = (weights / weights.sum(dim=1, keepdim=True)).repeat(1, 2)[..., None]
        a, b = (x - is_point * (share * is_point * x).sum(dim=1, keepdim=True) for x in (sources, images))
        u, _, v = torch.linalg.svd((share * b).mT.double() @ a.double())
        u[..., 2] *= torch.linalg.det(u @ v)[:, None]
        rotations = (u @ v).float()
        misses = (a @ rotations.mT - b).square().sum(dim=-1).unflatten(1, (2, -1)).sum(dim=1)
        weights = surface.areas / (misses + 0.1**2)
    return rotations
