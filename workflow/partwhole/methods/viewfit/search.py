"""The method: locate the scan, then let the models that it resembles vouch for their neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from partwhole.arrays import Array, Arrays, under
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Fit, Method
from partwhole.recognition.graph import build_graph, diffuse, load_graph
from partwhole.recognition.locate import Attempt, Locator, Shelf
from partwhole.recognition.propose import build_index
from partwhole.recognition.register import QUICK, THOROUGH
from partwhole.recognition.templates import Gallery
from partwhole.registration.surfels import Surfels

DINOV2_WEIGHT = 3.0  # against 1 for each of the two geometric descriptors
SHARPNESS = 10.0  # a model's vote falls with this power of its code's gap


class Collection(NamedTuple):
    locator: Locator
    graphs: dict[str, sparse.csr_array]  # by run


@dataclass(frozen=True)
class ViewFit(Method):
    section = "viewfit"
    keeps = ("codes", "frames", *Surfels._fields)
    needs_faces = False

    describer: Gallery = Gallery()

    def runs(self) -> list[str]:
        return ["gallery", "dinov2"] if self.describer.dinov2 else ["gallery"]

    def fit(self, targets: Sequence[Arrays]) -> Arrays:
        """An index of the `whole` entries and one of the `cut`, and a graph for each run."""
        names = ["codes", "layout", "surroundings", *self.runs()[1:]]
        codes, layouts, *sets = zip(*([target[name] for name in names] for target in targets))
        whole = self.describer.whole_entries()
        fitted = {
            "whole": build_index([each[:whole] for each in codes]),
            "cut": build_index([each[whole:] for each in codes]),
        }
        weighted = list(zip(map(np.array, sets), (1.0, DINOV2_WEIGHT)))
        for count, run in enumerate(self.runs(), 1):
            graph = build_graph(np.array(layouts), weighted[:count])
            fitted |= {f"{run}/{name}": array for name, array in graph.items()}
        return fitted

    def load(self, fitted: Arrays) -> Collection:
        codes, frames, whole = fitted["codes"], fitted["frames"], self.describer.whole_entries()
        locator = Locator(
            Shelf(fitted["whole"], codes[:, :whole], frames[:, :whole], QUICK),
            Shelf(fitted["cut"], codes[:, whole:], frames[:, whole:], THOROUGH),
            Surfels(*(fitted[name] for name in Surfels._fields)),
        )
        return Collection(locator, {run: load_graph(under(run, fitted)) for run in self.runs()})

    def distances(self, query: Arrays, fitted: Collection, clock: Clock) -> dict[str, Array]:
        attempt, found = fitted.locator.locate(query["points"], None, clock), {}
        for run, graph in fitted.graphs.items():
            with clock.only(run):
                found[run] = rank(attempt, graph)
        return found

    def search(
        self, query: Arrays, fitted: Collection, scales: Array | None, clock: Clock
    ) -> tuple[Array, dict[int, Fit]]:
        attempt = fitted.locator.locate(query["points"], scales, clock)
        return rank(attempt, fitted.graphs[self.runs()[-1]]), attempt.as_fits()


def rank(attempt: Attempt, graph: sparse.csr_array) -> Array:
    """Distances (T,): below 1 for models that the scan fits, by how well; from 1 up for the rest."""
    hits, fits = attempt.hits, attempt.fits
    seeds = np.zeros(graph.shape[0])
    np.maximum.at(seeds, hits.models, ((hits.gaps[0] + 1e-3) / (hits.gaps + 1e-3)) ** SHARPNESS)
    trusted = attempt.trusted & (fits.misfits <= 1)
    trusted[:1] = attempt.trusted
    seeds[fits.hits.models[trusted]] += seeds.sum() * np.exp(attempt.cost() - fits.costs[trusted]) ** 10
    reached = diffuse(graph, seeds)
    distances = 1 - np.log10(reached / reached.max() + 1e-30) / 10
    distances[fits.hits.models[trusted]] = fits.costs[trusted] / (1 + fits.costs[trusted])
    return distances
