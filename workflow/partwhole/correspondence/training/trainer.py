"""Training a matcher. The ground truth serves only to choose among its stages, on validation shapes."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from partwhole.arrays import Arrays, under
from partwhole.correspondence.model.matcher import MATCHERS
from partwhole.correspondence.model.network import DiffusionNet
from partwhole.correspondence.model.surface import Surface
from partwhole.correspondence.model.tensors import DEVICE, named_arrays, named_tensors, quick_products
from partwhole.correspondence.recipe import Objective, Schedule
from partwhole.correspondence.training.augment import augmented
from partwhole.evaluation.geodesic import geodesic_errors

Fetch = Callable[[], Arrays]  # a sampled surface's record; they need not all fit in memory


@dataclass(frozen=True)
class Group:
    """Any part can be matched to any whole."""

    wholes: list[Fetch]
    parts: list[Fetch]


class Stage(NamedTuple):
    """Training at one validation."""

    step: int
    loss: float  # the mean since the stage before
    validation_error: float


class Training:
    def __init__(self, layer: str, objective: Objective, schedule: Schedule) -> None:
        torch.manual_seed(schedule.seed)
        self.schedule, self.network = schedule, DiffusionNet(schedule.dropout).to(DEVICE)
        self.matcher = MATCHERS[layer](self.network, objective)
        self.optimiser = torch.optim.Adam(self.network.parameters(), fused=True)
        self.history: list[Stage] = []
        self.best: Arrays = {}

    def run(self, training: Sequence[Group], validation: Sequence[Group]) -> Iterator[Arrays]:
        """Yield, at each validation, all that `resume` needs. At the end the network is the best one."""
        parts = [(group.wholes, part) for group in training for part in group.parts]
        begin = self.history[-1].step if self.history else 0
        losses = []
        with quick_products():
            if not self.history:
                self.history.append(Stage(0, math.nan, self._validate(validation)))
            for step in range(begin, self.schedule.steps):
                losses.append(self._step(step, parts))
                if (step + 1) % self.schedule.validate_every == 0 or step + 1 == self.schedule.steps:
                    error = self._validate(validation)
                    # Without validation shapes the error is NaN, and the latest stage is the best.
                    if not any(stage.validation_error < error for stage in self.history[1:]):
                        self.best = named_arrays("best", self.network.state_dict())
                    self.history.append(Stage(step + 1, float(torch.stack(losses).mean()), error))
                    losses.clear()
                    yield self._state()
        self.network.eval().load_state_dict(named_tensors("best", self.best))

    def resume(self, state: Arrays) -> None:
        self.network.load_state_dict(named_tensors("network", state))
        for name, parameter in self.network.named_parameters():
            self.optimiser.state[parameter] = named_tensors(f"adam/{name}", state)
        self.history = [Stage(int(step), loss, error) for step, loss, error in state["history"].tolist()]
        self.best = {f"best/{name}": array for name, array in under("best", state).items()}

    def _state(self) -> Arrays:
        state = named_arrays("network", self.network.state_dict()) | self.best
        for name, parameter in self.network.named_parameters():
            state |= named_arrays(f"adam/{name}", self.optimiser.state[parameter])
        return state | {"history": np.array(self.history)}

    def _step(self, step: int, parts: list[tuple[list[Fetch], Fetch]]) -> Tensor:
        # Each step has its own seed, so a resumed run is the same as an unbroken one.
        schedule, rng = self.schedule, np.random.default_rng([self.schedule.seed, step])
        torch.manual_seed(int(rng.integers(1 << 62)))
        self.optimiser.param_groups[0]["lr"] = schedule.rate_at(step / schedule.steps)
        wholes, fetch = parts[rng.integers(len(parts))]
        whole, part = Surface.from_record(wholes[rng.integers(len(wholes))]()), Surface.from_record(fetch())
        features = (self.network.train()(each, augmented(each, schedule, rng)) for each in (whole, part))
        loss = self.matcher.loss(whole, part, *features)
        self.network.descend(self.optimiser, loss)
        return loss.detach()

    def _validate(self, groups: Sequence[Group]) -> float:
        """The mean geodesic error x 100, between samples, with each part matched to one whole in turn."""
        self.network.eval()
        errors = []
        for group in groups:
            for number, fetch in enumerate(group.parts):
                of_whole, of_part = group.wholes[number % len(group.wholes)](), fetch()
                found = self.matcher.match(Surface.from_record(of_whole), Surface.from_record(of_part))
                errors.append(
                    geodesic_errors(of_whole["geodesics"], of_whole["truth"], of_part["truth"], found)
                )
        return 100 * float(np.concatenate(errors).mean()) if errors else math.nan
