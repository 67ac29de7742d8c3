"""Random changes to a network's inputs, in training. The operators and distances stay as they are."""

import numpy as np
import torch
from scipy.spatial.transform import Rotation
from torch import Tensor

from partwhole.correspondence.model.surface import Surface
from partwhole.correspondence.model.tensors import tensor
from partwhole.correspondence.recipe import Schedule

# Lengths are those of a whole of area 1.
NOISE, MAX_NOISE = 0.01, 0.05  # standard deviation and limit, so that no feature rests on exact positions
SCALING = 0.1  # along each axis, either way: other people have other proportions
SHIFT = 0.03  # standard deviation: a part's centre moves with its holes


def augmented(surface: Surface, schedule: Schedule, rng: np.random.Generator) -> Tensor:
    """Inputs (N, 6): turned about the up axis, tilted, shaken, scaled and shifted."""
    turn = Rotation.from_euler(schedule.up, rng.uniform(-schedule.turn, schedule.turn), degrees=True)
    tilt = Rotation.from_rotvec(rng.normal(0, schedule.tilt, 3), degrees=True)
    points, normals = surface.inputs(tensor((tilt * turn).as_matrix())).chunk(2, dim=1)
    noise = (NOISE * torch.randn_like(points)).clamp(-MAX_NOISE, MAX_NOISE)
    scale = tensor(rng.uniform(1 - SCALING, 1 + SCALING, 3))
    shift = tensor(rng.normal(0, SHIFT, 3))
    return torch.cat([(points + noise) * scale + shift, normals], dim=1)
