"""Matching parts to a whole, from meshes of any size to a vertex for each vertex."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor

from partwhole.arrays import Array
from partwhole.correspondence.inference.orientation import Target, upright
from partwhole.correspondence.inference.weights import Weights
from partwhole.correspondence.model.matcher import Matcher
from partwhole.correspondence.model.operators import at_samples, at_vertices
from partwhole.correspondence.model.surface import Surface
from partwhole.correspondence.model.tensors import DEVICE, quick_products
from partwhole.correspondence.model.working import Working, carry
from partwhole.io.convert import ShapeLike, as_shape, naming_source

VERTICES = 5000  # of a whole's working mesh: as many as the published test shapes have
REFINEMENT_STEPS = 15  # as published
REFINEMENT_RATE = 2e-4  # a fifth of the published rate, since these steps see only samples


class Prepared(NamedTuple):
    working: Working
    surface: Surface  # at every vertex
    samples: Surface  # the same, if matching is fast
    rotation: Tensor  # (3, 3), already applied to both


class Whole:
    """A whole, made ready once for any number of parts."""

    def __init__(self, weights: Weights, source: ShapeLike, fast: bool) -> None:
        self.weights, self.fast = weights, fast
        with _repeatable():
            self.own = self._prepare(source, None, weights.references, torch.eye(3, device=DEVICE))

    def match(self, source: ShapeLike) -> Array:
        """Its vertex (P,) for each of a part's."""
        whole, matcher = self.own, self.weights.matcher
        with _repeatable():
            targets = [] if self.fast else [Target.of(matcher, whole.samples)]
            part = self._prepare(source, whole.working.area, targets, whole.rotation)
            if not self.fast:
                matcher = refined(matcher, whole.samples, part.samples)
            return carry(whole.working, part.working, matcher.match(whole.surface, part.surface))

    def _prepare(
        self, source: ShapeLike, area: float | None, targets: list[Target], expected: Tensor
    ) -> Prepared:
        """`area` is the whole's, if this is a part."""
        mesh, resolution = as_shape(source), self.weights.resolution
        with naming_source(source):
            working = Working.of(mesh, VERTICES, area)
        operators = at_vertices(working.mesh, resolution.eigenvectors)
        surface = Surface.of(operators)
        if self.fast:
            return Prepared(working, surface, surface, expected)
        samples = Surface.of(at_samples(working.mesh, operators, resolution.points, is_part=area is not None))
        rotation = upright(self.weights.matcher, self.weights.classifier, samples, targets, expected)
        return Prepared(working, surface.turned(rotation), samples.turned(rotation), rotation)


@contextmanager
def _repeatable() -> Iterator[None]:
    """The caller's random numbers neither affect the answer nor are used up."""
    with quick_products(), torch.random.fork_rng(), torch.no_grad():
        torch.manual_seed(0)
        yield


@torch.enable_grad()
def refined(matcher: Matcher, whole: Surface, part: Surface) -> Matcher:
    """A copy, trained a little further on this one pair."""
    matcher = replace(matcher, network=copy.deepcopy(matcher.network))
    optimiser = torch.optim.Adam(matcher.network.parameters(), REFINEMENT_RATE, fused=True)
    for _ in range(REFINEMENT_STEPS):
        loss = matcher.loss(whole, part, matcher.features(whole), matcher.features(part))
        matcher.network.descend(optimiser, loss)
    return matcher
