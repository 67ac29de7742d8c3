"""Pictures of single searches, from the best to the worst."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from partwhole.arrays import Array
from partwhole.library.preview import oriented_points
from partwhole.methods.contract import Registration
from partwhole.shapes.shape import Shape
from partwhole.view.pictures import scan_on_model

MATCHES = 5
RANKS = {"The best": 1.0, "The median": 0.5, "One in ten is worse": 0.1}
WORST = ("The third worst", "The second worst", "The worst")


def choose_scans(precisions: Array, models: Array, usable: Array) -> dict[str, int]:
    """Rows, by title. The worst are each of another model."""
    order = np.flatnonzero(usable)[np.argsort(precisions[usable], kind="stable")]
    if not len(order):
        return {}
    worst = order[np.sort(np.unique(models[order], return_index=True)[1])][: len(WORST)]
    chosen = {title: int(order[round(rank * (len(order) - 1))]) for title, rank in RANKS.items()}
    return chosen | dict(zip(WORST[-len(worst) :], worst[::-1].tolist()))


def draw_search(
    scan: Shape,
    direction: Array,
    source: Shape,
    matches: list[tuple[str, Shape, bool]],
    fits: Mapping[int, Registration],
) -> dict[str, Any]:
    """`scan` is in its `source`'s frame, and so is where `fits`, by place among the matches, start from.

    A match is a path, a model, and whether that is of the scan's class.
    """
    record: dict[str, Any] = {"names": [PurePosixPath(path).name for path, _, _ in matches], "notes": []}
    for place, (_, model, relevant) in enumerate(matches):
        placed, towards, note = None, None, "same class" if relevant else "other class"
        if fit := fits.get(place):
            placed, towards = scan.transformed(fit.transform), fit.transform[:3, :3] @ direction
            note += ", verified" if fit.verified else ""
        record[f"pictures/{place}"] = np.frombuffer(scan_on_model(model, placed, towards), np.uint8)
        record["notes"].append(note)
    model, placed = (matches[0][1], scan.transformed(fits[0].transform)) if 0 in fits else (source, scan)
    return record | {
        "relevant": [relevant for _, _, relevant in matches],
        "view": "Aligned with the first match" if 0 in fits else "On its own model",
        "model": oriented_points(model, 12_000),
        "scan": oriented_points(placed, 5000),
    }
