"""Comparing wholes, and matching parts one to one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment

from partwhole.arrays import Array, Arrays
from partwhole.descriptors.desire import with_unit_blocks
from partwhole.geometry.clustering import squared_distances
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Method
from partwhole.methods.data_aware.parts import Parts
from partwhole.settings import setting


@dataclass(frozen=True)
class DataAware(Method):
    section = "data_aware"

    describer: Parts = Parts()
    mu: tuple[float, ...] = setting((0.8, 0.9, 1.0), minimum=0, maximum=1)

    def runs(self) -> list[str]:
        return [f"mu{float(mu)}" for mu in self.mu]

    def fit(self, targets: Sequence[Arrays]) -> Arrays:
        """`wholes` (T, 472), all `parts` (P, 472), and where each target's parts begin: `starts` (T + 1,)"""
        targets = list(targets)
        return {
            "wholes": np.array([target["whole"] for target in targets], float),
            "parts": np.concatenate([target["parts"] for target in targets], dtype=float),
            "starts": np.cumsum([0] + [len(target["parts"]) for target in targets]),
        }

    def load(self, fitted: Arrays) -> Arrays:
        """Libraries of format 1 scaled their blocks otherwise, and keep those through an update."""
        return fitted | {name: with_unit_blocks(fitted[name]) for name in ("wholes", "parts")}

    def distances(self, query: Arrays, fitted: Arrays, clock: Clock) -> dict[str, Array]:
        wholes = np.linalg.norm(fitted["wholes"] - query["whole"], axis=1)
        costs = np.sqrt(squared_distances(query["parts"].astype(float), fitted["parts"]))
        parts = wholes.copy()  # stands where either shape has no part
        for target, (start, end) in enumerate(pairwise(fitted["starts"].tolist())):
            if (block := costs[:, start:end]).size:
                parts[target] = block[linear_sum_assignment(block)].sum() / min(block.shape)
        return {run: mu * wholes + (1 - mu) * parts for run, mu in zip(self.runs(), self.mu)}
