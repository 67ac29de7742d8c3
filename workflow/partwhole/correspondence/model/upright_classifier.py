"""A small network that says whether a shape stands as the training shapes did.

Distances can hardly tell a body's front from its back, so the losses cannot find which way it faces.
"""

import torch
from torch import Tensor

from partwhole.correspondence.model.network import DiffusionNet
from partwhole.correspondence.model.surface import Surface

BATCH = 6  # rotations; more would outgrow the processor's cache


class UprightClassifier(DiffusionNet):
    def __init__(self) -> None:
        super().__init__(width=48, blocks=3, outputs=1)

    def log_odds(self, surface: Surface, rotations: Tensor) -> Tensor:
        """The log odds (R,) that the surface is upright under each rotation (R, 3, 3). Every point votes."""
        votes = torch.cat([self(surface, surface.inputs(batch))[..., 0] for batch in rotations.split(BATCH)])
        return votes @ surface.areas / surface.areas.sum()
