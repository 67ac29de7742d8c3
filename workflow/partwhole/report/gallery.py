"""Pictures of single searches, from the best to the worst."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, Self

import numpy as np

from partwhole.arrays import Array, Arrays, under
from partwhole.library.preview import oriented_points
from partwhole.shapes.shape import Shape
from partwhole.view.pictures import scan_on_model

MATCHES = 5
QUANTILES = {"The best": 1.0, "The median": 0.5, "One in ten is worse": 0.1}
WORST = ("The third worst", "The second worst", "The worst")
MODEL_POINTS, SCAN_POINTS = 12_000, 5000  # in the view that can be turned


@dataclass(frozen=True)
class Candidate:
    """One of a search's first results."""

    path: str
    model: Shape
    relevant: bool  # of the scan's class
    transform: Array | None = None  # (4, 4) from the scan to the model, if the method aligned them
    verified: bool = False


@dataclass(frozen=True)
class DrawnMatch:
    name: str
    note: str
    relevant: bool
    picture: Array  # the bytes of a PNG


@dataclass(frozen=True)
class Drawing:
    matches: list[DrawnMatch]
    view: str  # what `model` and `scan` show
    model: Array  # from `oriented_points`
    scan: Array


@dataclass(frozen=True)
class Search:
    title: str
    run: str
    source: str  # the scanned model's file
    label: str  # and its class
    precision: float
    drawing: Drawing

    def to_record(self) -> dict[str, Any]:
        record = dict(vars(self))
        drawing = dict(vars(record.pop("drawing")))
        for place, match in enumerate(drawing.pop("matches")):
            record |= {f"{place}/{name}": value for name, value in vars(match).items()}
        return record | drawing

    @classmethod
    def from_record(cls, record: Arrays) -> Self:
        places = (under(str(place), record) for place in range(MATCHES))
        matches = [
            DrawnMatch(str(each["name"]), str(each["note"]), bool(each["relevant"]), each["picture"])
            for each in places
            if each
        ]
        drawing = Drawing(matches, str(record["view"]), record["model"], record["scan"])
        title, run, source, label = (str(record[name]) for name in ("title", "run", "source", "label"))
        return cls(title, run, source, label, float(record["precision"]), drawing)


def choose_scans(precisions: Array, models: Array, usable: Array) -> dict[str, int]:
    """Rows, by title. The worst are each of another model."""
    worst_first = np.flatnonzero(usable)[np.argsort(precisions[usable], kind="stable")]
    if not len(worst_first):
        return {}
    last = len(worst_first) - 1
    chosen = {title: int(worst_first[round(quantile * last)]) for title, quantile in QUANTILES.items()}
    _, first_of_model = np.unique(models[worst_first], return_index=True)
    worst = worst_first[np.sort(first_of_model)][: len(WORST)]
    return chosen | dict(zip(WORST[-len(worst) :], worst[::-1].tolist()))


def draw_search(scan: Shape, direction: Array, source: Shape, candidates: list[Candidate]) -> Drawing:
    """`scan`, and the `direction` (3,) towards its scanner, are in the frame of its `source`."""
    first = candidates[0]
    if first.transform is None:
        view, model, placed = "On its own model", source, scan
    else:
        view, model, placed = "Aligned with the first match", first.model, scan.transformed(first.transform)
    matches = [_draw_match(scan, direction, candidate) for candidate in candidates]
    return Drawing(matches, view, oriented_points(model, MODEL_POINTS), oriented_points(placed, SCAN_POINTS))


def _draw_match(scan: Shape, direction: Array, candidate: Candidate) -> DrawnMatch:
    placed = towards = None
    if candidate.transform is not None:
        placed, towards = scan.transformed(candidate.transform), candidate.transform[:3, :3] @ direction
    note = "same class" if candidate.relevant else "other class"
    return DrawnMatch(
        name=PurePosixPath(candidate.path).name,
        note=f"{note}, verified" if candidate.verified else note,
        relevant=candidate.relevant,
        picture=np.frombuffer(scan_on_model(candidate.model, placed, towards), np.uint8),
    )
