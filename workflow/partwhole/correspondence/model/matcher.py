"""A network, with the layer that turns its features into a loss and a map."""

from dataclasses import dataclass

import torch
from torch import Tensor

from partwhole.arrays import Array
from partwhole.correspondence.model import losses
from partwhole.correspondence.model.functional_map import SIZE, nearest_in_spectrum, solve_map
from partwhole.correspondence.model.network import DiffusionNet
from partwhole.correspondence.model.surface import Surface
from partwhole.correspondence.recipe import Objective

FUNCTIONAL_MAP_TEMPERATURE = 0.07  # of the soft map that the baseline is coupled to, as its authors have it


@dataclass(frozen=True)
class Matcher:
    """The paper's: points are matched by their features, with no functional map to solve for."""

    network: DiffusionNet
    objective: Objective

    def features(self, surface: Surface, rotations: Tensor | None = None) -> Tensor:
        """(N, F), or (R, N, F) for the surface under each of some rotations (R, 3, 3)."""
        return self.network(surface, surface.inputs(rotations))

    def loss(self, whole: Surface, part: Surface, of_whole: Tensor, of_part: Tensor) -> Tensor:
        soft = losses.soft_map(of_whole, of_part, self.objective.temperature)
        to_part = losses.induced_map(whole, part, soft)
        gromov = losses.gromov_loss(whole, part, soft, self.objective.wormhole)
        return self.objective.stretch_weight * gromov + losses.orthogonality_loss(to_part, whole, part)

    def read_out(self, whole: Surface, part: Surface, of_whole: Tensor, of_part: Tensor) -> Tensor:
        """The whole's point (P,) for each of the part's: the nearest feature, smoothed in the spectrum."""
        nearest = losses.similarities(of_whole, of_part).argmax(dim=1)
        return nearest_in_spectrum(whole, part, part.spectrum(whole.eigenvectors[nearest]))

    @torch.no_grad()
    def match(self, whole: Surface, part: Surface) -> Array:
        return self.read_out(whole, part, self.features(whole), self.features(part)).cpu().numpy()


class FunctionalMapMatcher(Matcher):
    """The baseline, with the losses of Cao, Roetzer and Bernard."""

    def loss(self, whole: Surface, part: Surface, of_whole: Tensor, of_part: Tensor) -> Tensor:
        to_part = solve_map(whole, part, of_whole, of_part)
        to_whole = solve_map(part, whole, of_part, of_whole)
        soft = losses.soft_map(of_whole, of_part, FUNCTIONAL_MAP_TEMPERATURE)
        coupling = (to_part - losses.induced_map(whole, part, soft)[:SIZE, :SIZE]).square().sum()
        bijectivity = losses.bijectivity_loss(to_part, to_whole, whole, part)
        return bijectivity + losses.orthogonality_loss(to_part, whole, part) + coupling

    def read_out(self, whole: Surface, part: Surface, of_whole: Tensor, of_part: Tensor) -> Tensor:
        return nearest_in_spectrum(whole, part, solve_map(whole, part, of_whole, of_part))


MATCHERS = {"softmax": Matcher, "functional_map": FunctionalMapMatcher}
