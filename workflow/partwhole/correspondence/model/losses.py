"""The soft correspondence, and what is asked of it. None of this sees the ground truth."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from partwhole.correspondence.model.surface import Surface

LOSS_POINTS = 256  # of the part, drawn afresh each time; the Gromov loss costs in proportion
LOGIT_RANGE = 30  # below a row's highest. Smaller weights change nothing, and subnormal numbers are slow
MIN_STRETCH = 0.1  # of areas under a map. Where it collapses the surface further, orientation means little


def similarities(of_whole: Tensor, of_part: Tensor) -> Tensor:
    """Cosines (..., P, W) between features (..., W, F) and (..., P, F)."""
    return normalize(of_part, dim=-1) @ normalize(of_whole, dim=-1).mT


def soft_map(of_whole: Tensor, of_part: Tensor, temperature: float) -> Tensor:
    """For each point of the part, a distribution over the whole's, (P, W)."""
    logits = similarities(of_whole, of_part) / temperature
    logits.data.clamp_(min=logits.data.amax(dim=-1, keepdim=True) - LOGIT_RANGE)
    return logits.softmax(dim=-1)


def gromov_loss(whole: Surface, part: Surface, soft: Tensor, wormhole: bool) -> Tensor:
    """How far a soft map (P, W) is from keeping geodesic distances."""
    rows = torch.randperm(len(soft), device=soft.device)[:LOSS_POINTS]
    areas = part.areas[rows] * (len(soft) / len(rows))
    soft = soft[rows]
    on_whole = soft @ whole.geodesics @ soft.T
    errors = (on_whole - part.geodesics[rows][:, rows]).square()
    mask = part.wormhole_mask[rows][:, rows]
    on_one_piece = mask > 0  # other pairs have no distance to keep
    return (errors * (mask if wormhole else on_one_piece)) @ areas @ areas


def induced_map(whole: Surface, part: Surface, soft: Tensor) -> Tensor:
    """The functional map (K, K) that takes the whole's coefficients to the part's."""
    return part.spectrum(soft @ whole.eigenvectors)


def orthogonality_loss(to_part: Tensor, whole: Surface, part: Surface) -> Tensor:
    """How far a functional map (K, K) is from keeping areas."""
    return bijectivity_loss(to_part, to_part.T, whole, part)


def bijectivity_loss(to_part: Tensor, to_whole: Tensor, whole: Surface, part: Surface) -> Tensor:
    """How far two functional maps (K, K) are from undoing each other, up to the rank that a part can have."""
    size = len(to_part)
    rank = (part.eigenvalues[:size] < whole.eigenvalues[size - 1]).sum()
    partial_identity = torch.diag(torch.arange(size, device=rank.device) <= rank).float()
    return (to_part @ to_whole - partial_identity).square().sum()


def handedness(part: Surface, images: Tensor, normals: Tensor) -> Tensor:
    """Near 1 for a map that keeps the surface's sides; near -1 for one that mirrors, which distances miss.

    `images` (..., P, 3) are where the part's points go, and `normals` are the whole's there.
    """
    spectrum = part.spectrum(images)
    mapped_normals = torch.linalg.cross(part.gradients[0] @ spectrum, part.gradients[1] @ spectrum)
    cosines = (mapped_normals * normals).sum(dim=-1) / (mapped_normals.norm(dim=-1) + MIN_STRETCH)
    return cosines @ part.areas / part.areas.sum()
