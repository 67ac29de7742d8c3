"""Writing a search's result for people: the aligned scan, its deviations, and a picture of the matches."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

import numpy as np

from partwhole.errors import InputError
from partwhole.geometry.points.cloud import thin
from partwhole.geometry.points.neighbours import nearest_neighbours
from partwhole.geometry.points.normals import estimate_normals
from partwhole.io.files import replacing
from partwhole.io.formats import ply
from partwhole.library.preview import BYTE_SCALE
from partwhole.library.query import Library
from partwhole.library.result import Match, Result
from partwhole.shapes.shape import Shape
from partwhole.view.deviations import deviation_colours
from partwhole.view.pictures import USUAL_DIRECTION, scan_on_model, sheet, splats

TILE, COLUMNS, MAX_TILES = 240, 5, 20
MARGIN = 0.02  # of the model's size
SCAN_POINTS = 8000


def save_result(
    library: Library, result: Result, folder: Path, name: str, inputs: Iterable[Path] = ()
) -> None:
    """Write `<name>_matches.png` and, if the best match was aligned, `_aligned.ply` and `_deviation.ply`."""
    picture, aligned, coloured = files = [
        folder / f"{name}_{end}" for end in ("matches.png", "aligned.ply", "deviation.ply")
    ]
    for file in filter(Path.exists, files):
        if any(each.exists() and file.samefile(each) for each in inputs):
            raise InputError(f"{file}: is an input; save to another folder")
    scan, matches = result.scan.shape, result.matches[:MAX_TILES]
    pictures = [_picture(library, scan, match) for match in matches]
    captions = [_caption(place, match) for place, match in enumerate(matches, 1)]
    with replacing(picture) as temporary:
        temporary.write_bytes(sheet(pictures, COLUMNS, captions))
    if matches[0].transform is None:
        return
    placed = scan.transformed(matches[0].transform)
    ply.write(aligned, placed)
    if result.gauge and result.deviations is not None and result.tolerance:
        used = np.isfinite(result.deviations)
        deviations, ignored = result.deviations[used], ~result.gauge.of_object(scan.vertices[used])
        colours = deviation_colours(deviations, result.tolerance, ignored)
        ply.write_cloud(coloured, placed.vertices[used], colours, deviations)


def _caption(place: int, match: Match) -> str:
    label = PurePosixPath(match.model).name.encode(errors="replace").decode()[-28:]
    standing = ", verified" if match.verified else ", fits" if match.fits else ""
    return f"{place}. {label}\n{match.distance:.3f}{standing}"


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
