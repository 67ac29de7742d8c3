"""The correspondence benchmark's test shapes, and its matched pairs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from partwhole.arrays import Array
from partwhole.correspondence.datasets.benchmark import Labelled
from partwhole.evaluation.geodesic import MatchedPair
from partwhole.io import store
from partwhole.pipeline.records.scalars import with_scalars
from partwhole.shapes.shape import Shape


@dataclass(frozen=True)
class CutShape:
    """A test shape, and its parts."""

    name: str
    whole: Labelled
    parts: list[Labelled]
    distances: Array | None = None  # (V, V) along it, if parts are matched to it


def write_cut_shape(path: Path, shape: CutShape) -> None:
    records: list[dict[str, Any]] = [
        {"kind": each.kind, "truth": each.truth, "vertices": each.mesh.vertices, "faces": each.mesh.faces}
        for each in (shape.whole, *shape.parts)
    ]
    records[0]["name"] = shape.name
    if shape.distances is not None:
        records[0]["distances"] = shape.distances
    store.write_each(path, records)


def read_cut_shape(path: Path) -> CutShape:
    records = list(store.read_each(path))
    whole, *parts = (
        Labelled(str(each["kind"]), Shape(each["vertices"], each["faces"]), each["truth"]) for each in records
    )
    return CutShape(str(records[0]["name"]), whole, parts, records[0].get("distances"))


def write_pairs(path: Path, pairs: Iterable[MatchedPair]) -> None:
    store.write_each(path, map(vars, pairs))


def read_pairs(path: Path) -> Iterator[MatchedPair]:
    return (MatchedPair(**with_scalars(record)) for record in store.read_each(path))
