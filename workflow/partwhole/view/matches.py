"""Writing a search's result for people: the aligned scan, and a picture of the top matches."""

import io
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image, ImageDraw

from partwhole.geometry.points.cloud import thin
from partwhole.geometry.points.neighbours import nearest_neighbours
from partwhole.geometry.points.normals import estimate_normals
from partwhole.io.convert import ShapeLike, as_shape
from partwhole.io.files import replacing
from partwhole.io.formats import ply
from partwhole.library.query import Library, Match, Result
from partwhole.shapes.shape import Shape
from partwhole.view.pictures import BLUE, BYTE_SCALE, GREY, camera, picture, splats

TILE, CAPTION, COLUMNS, MAX_TILES = 240, 40, 5, 20
SCAN_POINTS = 8000


def save_result(library: Library, source: ShapeLike, result: Result, folder: Path, name: str) -> None:
    """Write `<name>_matches.png` and, if the scan was aligned with its best match, `<name>_aligned.ply`."""
    scan, matches = as_shape(source), result.matches[:MAX_TILES]
    size = TILE * min(len(matches), COLUMNS), (TILE + CAPTION) * ((len(matches) - 1) // COLUMNS + 1)
    sheet = Image.new("RGB", size, "white")
    for place, match in enumerate(matches):
        x, y = place % COLUMNS * TILE, place // COLUMNS * (TILE + CAPTION)
        tile = Image.open(io.BytesIO(_picture(library, scan, match)))
        sheet.paste(tile, (x, y), tile)
        label = PurePosixPath(match.model).name.encode(errors="replace").decode()[-28:]
        caption = f"{place + 1}. {label}\n{match.distance:.3f}{', verified' if match.verified else ''}"
        ImageDraw.Draw(sheet).text((x + 8, y + TILE), caption, "black", font_size=14)
    with replacing(folder / f"{name}_matches.png") as temporary:
        sheet.save(temporary, "PNG")
    if matches[0].transform is not None:
        ply.write(folder / f"{name}_aligned.ply", scan.transformed(matches[0].transform))


def _picture(library: Library, scan: Shape, match: Match) -> bytes:
    record = library.records[library.models.index(match.model)]
    model = splats(record["preview"][:, :3] / BYTE_SCALE, record["preview"][:, 3:] / BYTE_SCALE)
    layers, direction = [(model, GREY)], np.array([0.6, 0.4, 1.0])
    if match.transform is not None:
        to_model = np.linalg.inv(record["to_file"]) @ match.transform
        points = thin(scan.vertices[np.isfinite(scan.vertices).all(axis=1)], 20 * SCAN_POINTS)
        points = Shape(points).transformed(to_model).vertices
        low, high = model.bounds()
        # The table and stray points would hide the model.
        points = thin(points[((points > low - 0.02) & (points < high + 0.02)).all(axis=1)], SCAN_POINTS)
        if len(points):
            if np.linalg.norm(points.mean(axis=0)) > 0.02:  # look at the side that was scanned
                direction = points.mean(axis=0) + 0.02 * direction
            layers.append(
                (splats(points, estimate_normals(points, nearest_neighbours(points, 12, direction))), BLUE)
            )
    return picture(layers, camera(direction), TILE)
