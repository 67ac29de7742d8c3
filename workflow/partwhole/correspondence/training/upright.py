"""Training the upright classifier."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy.spatial.transform import Rotation
from torch.nn.functional import softplus

from partwhole.correspondence.model.surface import Surface
from partwhole.correspondence.model.tensors import DEVICE, tensor
from partwhole.correspondence.model.upright_classifier import UprightClassifier
from partwhole.correspondence.recipe import Schedule
from partwhole.correspondence.training.augment import augmented
from partwhole.correspondence.training.trainer import Fetch

RATE_FACTOR = 2  # times the matcher's learning rate, since this network is small and its training short
TURN_FACTOR = 0.5  # times the matcher's turn, so that what passes for upright is well within its range


def train_upright_classifier(shapes: Sequence[Fetch], schedule: Schedule) -> UprightClassifier:
    """Each step shows one shape upright, facing backwards, and turned at random."""
    torch.manual_seed(schedule.seed)
    rng = np.random.default_rng(schedule.seed)
    classifier = UprightClassifier().to(DEVICE)
    optimiser = torch.optim.Adam(classifier.parameters(), fused=True)
    narrow = replace(schedule, turn=schedule.turn * TURN_FACTOR)
    backwards = Rotation.from_euler(schedule.up, np.pi).as_matrix()
    labels = tensor([1, -1, -1])[:, None]
    for step in range(schedule.compass_steps):
        optimiser.param_groups[0]["lr"] = RATE_FACTOR * schedule.rate_at(step / schedule.compass_steps)
        surface = Surface.from_record(shapes[int(rng.integers(len(shapes)))]())
        turns = tensor(np.array([np.eye(3), backwards, Rotation.random(rng=rng).as_matrix()]))
        inputs = torch.stack([augmented(surface.turned(turn), narrow, rng) for turn in turns])
        votes = classifier(surface, inputs)[..., 0]
        logistic_loss = softplus(votes * -labels).mean()
        classifier.descend(optimiser, logistic_loss)
    return classifier.eval()
