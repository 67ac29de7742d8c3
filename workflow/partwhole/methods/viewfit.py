"""viewfit as a benchmarked method: `recognition`, turned into a row of distances."""

from collections.abc import Sequence
from dataclasses import dataclass

from partwhole.arrays import Array, Arrays
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Describer, Method
from partwhole.recognition.clean import clean
from partwhole.recognition.criteria import Criteria
from partwhole.recognition.index import MODEL_ARRAYS, ModelIndex, fit_index, graph_names
from partwhole.recognition.rank import rank
from partwhole.recognition.search import recognise
from partwhole.recognition.templates import TemplateMaker
from partwhole.registration.result import Registration
from partwhole.shapes.scan import Scan
from partwhole.shapes.shape import Shape

DIRECT = "direct"  # the run without diffusion over the collection


@dataclass(frozen=True)
class Gallery(TemplateMaker, Describer):
    name = "gallery"
    stores_queries = False

    def describe_target(self, model: Shape, shared: Arrays) -> Arrays:
        return self.describe_model(model)

    def describe_query(self, scan: Shape, shared: Arrays, clock: Clock) -> Arrays:
        """`points` (N, 3)"""
        return {"points": clean(Scan(scan)).shape.vertices}


@dataclass(frozen=True)
class ViewFit(Method):
    section = "viewfit"
    keeps = MODEL_ARRAYS
    needs_faces = False

    describer: Gallery = Gallery()

    def runs(self) -> list[str]:
        return [*graph_names(self.describer), DIRECT]

    def fit(self, targets: Sequence[Arrays]) -> Arrays:
        return fit_index(self.describer, targets)

    def load(self, fitted: Arrays) -> ModelIndex:
        return ModelIndex.load(self.describer, fitted)

    def distances(self, query: Arrays, fitted: ModelIndex, clock: Clock) -> dict[str, Array]:
        found, rows = recognise(Scan(Shape(query["points"])), fitted, Criteria()), {}
        for run in self.runs():
            with clock.only(run):
                rows[run] = rank(
                    found, fitted.graphs.get(run, fitted.graphs["gallery"]), diffusing=run != DIRECT
                )
        return rows

    def search(
        self, query: Arrays, fitted: ModelIndex, scales: Array | None, clock: Clock
    ) -> tuple[Array, dict[int, Registration]]:
        found = recognise(Scan(Shape(query["points"])), fitted, Criteria(scales))
        registrations = {
            each.model: Registration(
                each.transform(),
                each.evidence.residuals.error * each.placed.scale(),
                found.is_verified(each.model),
            )
            for each in found.candidates
        }
        return rank(found, list(fitted.graphs.values())[-1]), registrations


METHOD = ViewFit
