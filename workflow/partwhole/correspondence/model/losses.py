"""The soft correspondence, and what is asked of it. None of this sees the ground truth."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from partwhole.correspondence.model.surface import Surface

LOSS_POINTS = 256  # of the part, drawn afresh each time; the cost of `stretch` is in proportion


def similarities(of_whole: Tensor, of_part: Tensor) -> Tensor:
    """Cosines (..., P, W) between features (..., W, F) and (..., P, F)."""
    return normalize(of_part, dim=-1) @ normalize(of_whole, dim=-1).mT


def soft_map(of_whole: Tensor, of_part: Tensor, temperature: float) -> Tensor:
    """For each point of the part, a distribution over the whole's, (P, W)."""
    logits = similarities(of_whole, of_part) / temperature
    # Smaller weights change nothing, and as subnormal numbers they are very slow.
    logits.data.clamp_(min=logits.data.amax(dim=-1, keepdim=True) - 30)
    return logits.softmax(dim=-1)


def stretch(whole: Surface, part: Surface, soft: Tensor, wormhole: bool) -> Tensor:
    """The Gromov loss: how far the map is from keeping distances along the surface."""
    rows = torch.randperm(len(soft), device=soft.device)[:LOSS_POINTS]
    soft, areas = soft[rows], part.areas[rows] * (len(soft) / len(rows))
    trust = part.trust[rows][:, rows]
    errors = (soft @ whole.distances @ soft.T - part.distances[rows][:, rows]).square()
    # Points on different pieces have no trust at all, and no distance to keep.
    return (errors * (trust if wormhole else trust > 0)) @ areas @ areas


def induced_map(whole: Surface, part: Surface, soft: Tensor) -> Tensor:
    """The functional map (K, K) that takes the whole's coefficients to the part's."""
    return part.spectrum(soft @ whole.vectors)


def from_identity(product: Tensor, whole: Surface, part: Surface) -> Tensor:
    """The squared distance of a (K, K) matrix from the identity, cut to the rank that a part can have."""
    size = len(product)
    rank = (part.values[:size] < whole.values[size - 1]).sum()
    return (product - torch.diag(torch.arange(size, device=rank.device) <= rank).float()).square().sum()


def handedness(part: Surface, images: Tensor, normals: Tensor) -> Tensor:
    """Near 1 for a map that keeps the surface's sides; near -1 for one that mirrors, which distances miss.

    `images` (..., P, 3) are where the part's points go, and `normals` are the whole's there.
    """
    spectrum = part.spectrum(images)
    turning = torch.linalg.cross(part.gradients[0] @ spectrum, part.gradients[1] @ spectrum)
    cosines = (turning * normals).sum(dim=-1) / (turning.norm(dim=-1) + 0.1)
    return cosines @ part.areas / part.areas.sum()
