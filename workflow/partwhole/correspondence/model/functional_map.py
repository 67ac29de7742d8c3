"""The functional-map layer: the baseline, whose error on parts the paper explains."""

import torch
from torch import Tensor

from partwhole.correspondence.model.surface import Surface

SIZE = 50  # eigenvectors, as in DPFM
REGULARISATION = 100


def least_squares_map(source: Tensor, target: Tensor, penalty: Tensor | float = 0.0) -> Tensor:
    """The C (K, K) with the least |C source - target|^2 + sum(penalty C^2), for coefficients (K, F)."""
    source, target = source.double(), target.double()
    gram, moments = source @ source.T, target @ source.T
    # A system for each row of C.
    systems = gram + torch.diag_embed(penalty + torch.zeros_like(moments))
    return torch.linalg.solve(systems, moments)


def resolvent_mask(source: Tensor, target: Tensor) -> Tensor:
    """Penalties (K, K) on tying together eigenvectors of unlike eigenvalues (K,) (Ren et al.)."""
    largest = torch.maximum(source.max(), target.max())
    s, u = (source / largest).sqrt(), (target / largest).sqrt()[:, None]
    return (u / (u**2 + 1) - s / (s**2 + 1)) ** 2 + (1 / (u**2 + 1) - 1 / (s**2 + 1)) ** 2


def solve_map(source: Surface, target: Surface, of_source: Tensor, of_target: Tensor) -> Tensor:
    """The regularised map (SIZE, SIZE) that takes one surface's features (N, F) to the other's."""
    penalty = REGULARISATION * resolvent_mask(source.values[:SIZE], target.values[:SIZE]) + 1e-5
    return least_squares_map(
        source.spectrum(of_source)[:SIZE], target.spectrum(of_target)[:SIZE], penalty
    ).float()


def nearest_in_spectrum(whole: Surface, part: Surface, to_part: Tensor) -> Tensor:
    """The point (P,) of the whole for each of the part's, under a functional map (K, K) to the part."""
    carried = whole.vectors[:, : len(to_part)] @ to_part.T
    return (2 * part.vectors[:, : len(to_part)] @ carried.T - carried.square().sum(dim=1)).argmax(dim=1)
