"""Writing a search's result for people: the aligned scan, and a picture of the top matches."""

from pathlib import Path, PurePosixPath

import numpy as np

from partwhole.geometry.points.cloud import thin
from partwhole.geometry.points.neighbours import nearest_neighbours
from partwhole.geometry.points.normals import estimate_normals
from partwhole.io.convert import ShapeLike, as_shape
from partwhole.io.files import replacing
from partwhole.io.formats import ply
from partwhole.library.preview import BYTE_SCALE
from partwhole.library.query import Library, Match, Result
from partwhole.shapes.shape import Shape
from partwhole.view.pictures import USUAL_DIRECTION, scan_on_model, sheet, splats

TILE, COLUMNS, MAX_TILES = 240, 5, 20
MARGIN = 0.02  # of the model's size
SCAN_POINTS = 8000


def save_result(library: Library, source: ShapeLike, result: Result, folder: Path, name: str) -> None:
    """Write `<name>_matches.png` and, if the scan was aligned with its best match, `<name>_aligned.ply`."""
    scan, matches = as_shape(source), result.matches[:MAX_TILES]
    pictures = [_picture(library, scan, match) for match in matches]
    captions = [_caption(place, match) for place, match in enumerate(matches, 1)]
    with replacing(folder / f"{name}_matches.png") as temporary:
        temporary.write_bytes(sheet(pictures, COLUMNS, captions))
    if matches[0].transform is not None:
        ply.write(folder / f"{name}_aligned.ply", scan.transformed(matches[0].transform))


def _caption(place: int, match: Match) -> str:
    label = PurePosixPath(match.model).name.encode(errors="replace").decode()[-28:]
    return f"{place}. {label}\n{match.distance:.3f}{', verified' if match.verified else ''}"


def _picture(library: Library, scan: Shape, match: Match) -> bytes:
    record = library.records[library.models.index(match.model)]
    model = splats(record["preview"][:, :3] / BYTE_SCALE, record["preview"][:, 3:] / BYTE_SCALE)
    if match.transform is None:
        return scan_on_model(model, None, size=TILE)
    points = thin(scan.vertices[np.isfinite(scan.vertices).all(axis=1)], 20 * SCAN_POINTS)
    points = Shape(points).transformed(np.linalg.inv(record["to_file"]) @ match.transform).vertices
    low, high = model.bounds()
    # The table and stray points would hide the model.
    points = thin(points[((points > low - MARGIN) & (points < high + MARGIN)).all(axis=1)], SCAN_POINTS)
    if not len(points):
        return scan_on_model(model, None, size=TILE)
    scanned_side = points.mean(axis=0) + MARGIN * USUAL_DIRECTION
    normals = estimate_normals(points, nearest_neighbours(points, 12, scanned_side))
    return scan_on_model(model, splats(points, normals), scanned_side, TILE)
