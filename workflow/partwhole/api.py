"""The verbs of the command line, for Python. Each imports only what it uses, to start quickly."""

import math
from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.errors import InputError, naming
from partwhole.evaluation import measures, track
from partwhole.shapes.convert import ShapeLike, as_shape
from partwhole.shapes.normalize import normalize
from partwhole.shapes.shape import Shape

File = str | PathLike[str]


def inspect(source: ShapeLike) -> dict[str, Any]:
    """What a file or object holds: `points`, `triangles`, `area` and `extent`."""
    shape = as_shape(source)
    low, high = shape.bounds()
    return {
        "points": int(np.isfinite(shape.vertices).all(axis=1).sum()),
        "triangles": len(shape.faces),
        "area": shape.area(),
        "extent": (high - low).tolist(),
    }


def scan(source: ShapeLike, resolution: int = 512) -> list[Shape]:
    """The benchmark's 20 triangulated scans of a mesh, in the normalised model's frame."""
    from partwhole.scanning.raycast import MAX_RESOLUTION, MIN_RESOLUTION, Scanner
    from partwhole.scanning.triangulate import Triangulator

    if not MIN_RESOLUTION <= resolution <= MAX_RESOLUTION:
        raise InputError(f"resolution must be from {MIN_RESOLUTION} to {MAX_RESOLUTION}, not {resolution}")
    mesh = as_shape(source)
    with _naming_file(source):
        model, _ = normalize(mesh)
    return [
        Triangulator().triangulate(view.points, view.direction, view.spacing)
        for view in Scanner(resolution).scan(model)
    ]


def evaluate(
    matrix: File | Array,
    targets: File,
    queries: File,
    partiality: File | None = None,
    sources: File | None = None,
    legacy: bool = False,
) -> dict[str, Any]:
    """Score a (queries, targets) distance matrix against the track's files.

    Returns `unweighted`, `weighted` and `classes`. What the given files cannot tell is None.
    """
    extras = [Path(file) if file else None for file in (partiality, sources)]
    truth = track.read_truth(Path(targets), Path(queries), *extras)
    distances = track.read_matrix(Path(matrix)) if isinstance(matrix, str | PathLike) else np.asarray(matrix)
    with _naming_file(matrix):
        scores = measures.score_queries(distances, truth, "legacy" if legacy else "paper")
    by_class = measures.average_by_class(scores, truth.query_classes)
    return {
        "unweighted": _plain(measures.average(scores)),
        "weighted": _plain(measures.average(scores, truth.partiality))
        if partiality
        else dict.fromkeys(scores),
        "classes": {name: _plain(means) for name, means in by_class.items()},
    }


def _plain(means: Arrays) -> dict[str, Any]:
    return {name: None if math.isnan(value.sum()) else value.tolist() for name, value in means.items()}


def _naming_file(source: object) -> AbstractContextManager[None]:
    return naming(source) if isinstance(source, str | PathLike) else nullcontext()
