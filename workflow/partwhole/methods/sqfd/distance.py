"""SQFD^2 = K(P, P) + K(Q, Q) - 2 K(P, Q), where K sums the similarities of weighted centres."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.geometry.clustering import squared_distances
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Method
from partwhole.methods.sqfd.signatures import Signatures
from partwhole.settings import setting


@dataclass(frozen=True)
class Sqfd(Method):
    section = "sqfd"

    describer: Signatures = Signatures()
    alpha: float = setting(0.9, exclusiveMinimum=0)

    def runs(self) -> list[str]:
        return list(self.describer.descriptors)

    def fit(self, targets: Sequence[Arrays]) -> Arrays:
        """For each run, all `centres` and `weights`, each target's `starts` in them, and its `own` K(P, P)"""
        targets, fitted = list(targets), {}
        for run in self.runs():
            for name in (f"{run}/centres", f"{run}/weights"):
                fitted[name] = np.concatenate([target[name] for target in targets], dtype=float)
            sizes = [len(target[f"{run}/weights"]) for target in targets]
            fitted[f"{run}/starts"] = np.cumsum([0, *sizes[:-1]])
            fitted[f"{run}/own"] = np.array([self._terms(target, target, run).sum() for target in targets])
        return fitted

    def distances(self, query: Arrays, fitted: Arrays, clock: Clock) -> dict[str, Array]:
        found = {}
        for run in self.runs():
            with clock.only(run):
                across = np.add.reduceat(self._terms(query, fitted, run), fitted[f"{run}/starts"])
                squares = self._terms(query, query, run).sum() + fitted[f"{run}/own"] - 2 * across
                found[run] = np.sqrt(np.maximum(squares, 0))
        return found

    def _terms(self, first: Arrays, second: Arrays, run: str) -> Array:
        """K, split by the second signature's centres."""
        squares = squared_distances(*(np.asarray(side[f"{run}/centres"], float) for side in (first, second)))
        return first[f"{run}/weights"] @ np.exp(-self.alpha * squares) * second[f"{run}/weights"]
