"""Searching the galleries of a whole collection."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.geometry.frames import unit
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Method
from partwhole.methods.viewfit.gallery import Gallery
from partwhole.settings import setting

PCA_SAMPLES = 20_000


@dataclass(frozen=True)
class ViewFit(Method):
    section = "viewfit"

    describer: Gallery = Gallery()
    dimensions: int = setting(256, minimum=1)

    def runs(self) -> list[str]:
        return ["search"]

    def fit(self, targets: Sequence[Arrays]) -> Arrays:
        """`mean` (grid^3,), `basis` (grid^3, dimensions) and `codes` (T, views, dimensions)"""
        stride = math.ceil(len(targets) * self.describer.views / PCA_SAMPLES)
        samples = np.concatenate(
            [
                target["views"][i % min(stride, self.describer.views) :: stride]
                for i, target in enumerate(targets)
            ],
            dtype=np.float32,
        )
        mean = samples.mean(axis=0)
        samples -= mean
        basis = np.linalg.eigh(samples.T @ samples)[1][:, ::-1][:, : self.dimensions]
        fitted = {"mean": mean, "basis": np.ascontiguousarray(basis)}
        return fitted | {"codes": np.array([_encode(target["views"], fitted) for target in targets])}

    def distances(self, query: Arrays, fitted: Arrays, clock: Clock) -> dict[str, Array]:
        codes = fitted["codes"]
        cosines = codes.reshape(-1, codes.shape[2]) @ _encode(query["frames"], fitted).T
        return {"search": 1 - cosines.reshape(len(codes), -1).max(axis=1)}


def _encode(vectors: Array, fitted: Arrays) -> Array:
    return unit((vectors - fitted["mean"]) @ fitted["basis"])
