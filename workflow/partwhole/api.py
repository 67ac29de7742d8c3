"""The verbs of the command line, for Python. Each imports only what it uses, to start quickly."""

import math
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.errors import InputError
from partwhole.evaluation import measures, track
from partwhole.io.convert import ShapeLike, as_shape, naming_source
from partwhole.io.models import read_normalized
from partwhole.shapes.shape import Shape

if TYPE_CHECKING:
    from partwhole.library.build import Changes
    from partwhole.library.query import Library
    from partwhole.library.result import Result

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
    from partwhole.scanning.raycast import MAX_RESOLUTION, MIN_RESOLUTION, Raster, Scanner
    from partwhole.scanning.triangulate import Triangulator

    if not MIN_RESOLUTION <= resolution <= MAX_RESOLUTION:
        raise InputError(f"resolution must be from {MIN_RESOLUTION} to {MAX_RESOLUTION}, not {resolution}")
    model, _ = read_normalized(source)
    return [
        Triangulator().triangulate(view.points, view.direction, view.spacing)
        for view in Scanner(Raster(resolution)).scan(model)
    ]


def index(
    folder: File,
    output: File,
    method: str | None = None,
    dinov2: bool | None = None,
    skip_unreadable: bool = False,
    cores: int = -1,
    units: str | None = None,
) -> "Changes":
    """Build a searchable library of the meshes in a folder, or update one.

    A new library uses viewfit without DINOv2 by default; an update keeps what the library has.
    `cores` of -1 means all. `units` are those of the files that declare none; with them, size counts.
    """
    from partwhole.library.build import build_library

    return build_library(Path(folder), Path(output), method, dinov2, skip_unreadable, cores, units)


def search(
    library: "File | Library", scan: ShapeLike, k: int = 10, same_units: bool = False, **options: Any
) -> "Result":
    """Rank a library for a scan. For many scans, open it once with `partwhole.Library(path)`.

    The options are `camera`, `mask`, `depth_scale`, `units` and `tolerance`.
    """
    from partwhole.library.query import Library

    return (library if isinstance(library, Library) else Library(library)).search(
        scan, k, same_units, **options
    )


def match(whole: ShapeLike, part: ShapeLike, weights: File | None = None, fast: bool = False) -> Array:
    """The vertex of `whole` for each vertex (P,) of `part`. Both are meshes, in the same units.

    The bundled weights know people. `fast` skips refinement and the search for orientation, so both shapes
    must stand as in training: for the bundled weights, y up and facing +z.
    """
    from partwhole.correspondence.recipe import BUNDLED_WEIGHTS, require_learn

    require_learn()
    from partwhole.correspondence.inference.matching import Whole
    from partwhole.correspondence.inference.weights import Weights

    return Whole(Weights.read(Path(weights or BUNDLED_WEIGHTS)), whole, fast).match(part)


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
    if isinstance(matrix, str | PathLike):
        distances = track.read_scored_matrix(Path(matrix), truth, Path(targets), Path(queries))
    else:
        distances = np.asarray(matrix)
    with naming_source(matrix):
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
