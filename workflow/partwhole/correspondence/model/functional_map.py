"""The functional-map layer: the baseline, whose error on parts the paper explains."""

import torch
from torch import Tensor

from partwhole.correspondence.model.surface import Surface

SIZE = 50  # eigenvectors, as in DPFM
REGULARISATION = 100  # the weight of the resolvent mask, as in DPFM
RIDGE = 1e-5  # keeps each system solvable where the mask is 0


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
    columns, rows = (source / largest).sqrt(), (target / largest).sqrt()[:, None]
    # The resolvent of an eigenvalue's root r is (r + i) / (r^2 + 1).
    real = rows / (rows**2 + 1) - columns / (columns**2 + 1)
    imaginary = 1 / (rows**2 + 1) - 1 / (columns**2 + 1)
    return real**2 + imaginary**2


def solve_map(source: Surface, target: Surface, of_source: Tensor, of_target: Tensor) -> Tensor:
    """The regularised map (SIZE, SIZE) that takes one surface's features (N, F) to the other's."""
    penalty = REGULARISATION * resolvent_mask(source.eigenvalues[:SIZE], target.eigenvalues[:SIZE]) + RIDGE
    return least_squares_map(
        source.spectrum(of_source)[:SIZE], target.spectrum(of_target)[:SIZE], penalty
    ).float()


def nearest_in_spectrum(whole: Surface, part: Surface, to_part: Tensor) -> Tensor:
    """The point (P,) of the whole for each of the part's, under a functional map (K, K) to the part."""
    carried = whole.eigenvectors[:, : len(to_part)] @ to_part.T
    # Minus the squared distance, less a term that is the same along each row.
    closeness = 2 * part.eigenvectors[:, : len(to_part)] @ carried.T - carried.square().sum(dim=1)
    return closeness.argmax(dim=1)
