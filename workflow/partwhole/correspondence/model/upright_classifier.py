"""A small network that says whether a shape stands as the training shapes did.

Distances can hardly tell a body's front from its back, so the losses cannot find which way it faces.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy.spatial.transform import Rotation
from torch import Tensor
from torch.nn.functional import softplus

from partwhole.arrays import Arrays
from partwhole.correspondence.model.network import DiffusionNet
from partwhole.correspondence.model.surface import DEVICE, Surface, tensor
from partwhole.correspondence.recipe import Schedule
from partwhole.correspondence.training.augment import augmented

BATCH = 6  # more would outgrow the processor's cache


class Compass(DiffusionNet):
    def __init__(self) -> None:
        super().__init__(width=48, blocks=3, outputs=1)

    def odds(self, surface: Surface, rotations: Tensor) -> Tensor:
        """The log odds (R,) that the surface is upright under each rotation (R, 3, 3). Every point votes."""
        votes = torch.cat([self(surface, surface.inputs(batch))[..., 0] for batch in rotations.split(BATCH)])
        return votes @ surface.areas / surface.areas.sum()


def train_compass(shapes: Sequence[Callable[[], Arrays]], schedule: Schedule) -> Compass:
    """Each step shows one shape upright, turned round, and turned at random."""
    torch.manual_seed(schedule.seed)
    compass, rng = Compass().to(DEVICE), np.random.default_rng(schedule.seed)
    optimiser = torch.optim.Adam(compass.parameters(), fused=True)
    narrow, round_about = replace(schedule, turn=schedule.turn / 2), Rotation.from_euler(schedule.up, np.pi)
    for step in range(schedule.compass_steps):
        optimiser.param_groups[0]["lr"] = 2 * schedule.rate_at(step / schedule.compass_steps)
        surface = Surface.from_record(shapes[int(rng.integers(len(shapes)))]())
        turns = tensor(np.array([np.eye(3), round_about.as_matrix(), Rotation.random(rng=rng).as_matrix()]))
        votes = compass(
            surface, torch.stack([augmented(surface.turned(turn), narrow, rng) for turn in turns])
        )
        compass.descend(optimiser, softplus(votes[..., 0] * tensor([-1, 1, 1])[:, None]).mean())
    return compass.eval()
