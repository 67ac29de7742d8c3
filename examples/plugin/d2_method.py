"""A method in a package of its own: Osada's D2, the distribution of distances between surface points."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Arrays
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Describer, Method, Undescribable
from partwhole.settings import setting
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape


@dataclass(frozen=True)
class Histogram(Describer):
    name, section = "d2_histogram", "d2"
    bins: int = setting(64, minimum=2)

    def describe_target(self, model: Shape, shared: Arrays) -> Arrays:
        rng = np.random.default_rng(0)
        points = sample_surface(model, 20_000, rng)[0]
        lengths = np.linalg.norm(points - rng.permutation(points), axis=1)
        return {"d2": np.histogram(lengths / lengths.mean(), self.bins, (0, 3))[0] / len(lengths)}

    def describe_query(self, scan: Shape, shared: Arrays, clock: Clock) -> Arrays:
        if not scan.area():
            raise Undescribable
        return self.describe_target(scan, shared)


@dataclass(frozen=True)
class D2(Method):
    section = "d2"
    describer: Histogram = Histogram()

    def runs(self) -> list[str]:
        return ["l1"]

    def fit(self, targets: Sequence[Arrays]) -> Arrays:
        return {"d2": np.array([target["d2"] for target in targets])}

    def distances(self, query: Arrays, fitted: Arrays, clock: Clock) -> Arrays:
        return {"l1": np.abs(fitted["d2"] - query["d2"]).sum(axis=1)}
