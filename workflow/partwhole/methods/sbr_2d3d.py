"""SBR-2D-3D (Li and Johan): shortlist a model's views by view context, then match outlines."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from partwhole.arrays import Array, Arrays
from partwhole.descriptors.context_matching import Matcher, pack_views
from partwhole.geometry.frames import unit
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Method
from partwhole.methods.shared.outlines import VIEWS, Outlines
from partwhole.settings import setting


@dataclass(frozen=True)
class Sbr2d3d(Method):
    section = "sbr_2d3d"

    describer: Outlines = Outlines()
    candidates: tuple[int, ...] = setting((16, 8, 4), minimum=1, maximum=VIEWS)
    base_views: int = setting(21, enum=[6, 21, VIEWS])
    mirror: bool = setting(False)

    def runs(self) -> list[str]:
        return [f"views{count}" for count in self.candidates]

    def fit(self, targets: Sequence[Arrays]) -> Arrays:
        """`bases` (T, base views, 47), unit `view_contexts` (T, 81, base views), and the packed outlines"""
        views = [target["zfec"] for target in targets]
        bases = np.array(views)[:, : self.base_views]
        contexts = unit(np.array([cdist(every, base, "cityblock") for every, base in zip(views, bases)]))
        packed = pack_views(target["contexts"] for target in targets)
        return {"bases": bases, "view_contexts": contexts} | packed

    def distances(self, query: Arrays, fitted: Arrays, clock: Clock) -> dict[str, Array]:
        places = view_ranks(query["zfec"], fitted)
        matcher = Matcher(query["contexts"], self.mirror)
        # Each shortlist holds the shorter ones, so it only has to beat their result with its further views.
        found, best, done = {}, None, 0
        for count, run in sorted(zip(self.candidates, self.runs())):
            with clock.only(*(name for size, name in zip(self.candidates, self.runs()) if size >= count)):
                further = (places >= done) & (places < count)
                found[run] = best = matcher.least_costs(fitted, further, best)
            done = count
        return found


def view_ranks(zfec: Array, fitted: Arrays) -> Array:
    """Each view's place (T, 81) among its model's, by the cosine between its view context and the scan's."""
    view_context = np.abs(fitted["bases"] - zfec).sum(axis=2)
    likeness = np.einsum("tvb,tb->tv", fitted["view_contexts"], view_context)
    return np.argsort(np.argsort(-likeness, axis=1, kind="stable"), axis=1)


METHOD = Sbr2d3d
