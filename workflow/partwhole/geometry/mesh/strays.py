"""Geometry that a modeller left in a file, and that is no part of the object."""

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import principal_axes
from partwhole.geometry.points.voxels import voxel_numbers
from partwhole.shapes.shape import Shape

WELD = 1e-6  # of the size; corners this near are one
MAX_STRAY_AREA = 0.1  # of the whole
LOOSE_FACES = 2  # a lone triangle or square counts for nothing, however large
APART = 1.0  # of the size of the rest: a stray is at least this far from it
FLAT, SLAB = 1e-3, 0.03  # a sheet's thickness and a slab's, over their width
# A ground is so many times as wide as the rest, both ways. A table's own top may be twice its foot.
SHEET_WIDTH, SLAB_WIDTH = 1.8, 4.0
MAX_GROUNDS = 3  # a floor, and two walls


def without_strays(model: Shape) -> Array:
    """Which faces (F,) of a normalised model to keep: all but ground planes and small, far-off pieces."""
    pieces, areas = _pieces(model), model.face_areas()
    kept = np.ones(len(pieces), bool)
    if pieces.max() == 0:
        return kept
    for _ in range(MAX_GROUNDS):
        kept &= _near_the_bulk(model, pieces, areas * kept)
        largest = pieces == np.bincount(pieces, areas * kept).argmax()
        rest = kept & ~largest
        if not areas[rest].any():
            break
        rest &= _near_the_bulk(model, pieces, areas * rest)
        if not _is_ground(_corners(model, largest), _corners(model, rest)):
            break
        kept &= ~largest
    return kept & _near_the_bulk(model, pieces, areas * kept)


def _pieces(model: Shape) -> Array:
    """The number (F,) of each face's connected piece."""
    from partwhole.geometry.mesh.geodesics import pieces  # slow to import

    welded = voxel_numbers(model.vertices, WELD)
    return pieces(Shape(np.empty((welded.max() + 1, 3)), welded[model.faces]))[welded[model.faces[:, 0]]]


def _corners(model: Shape, faces: Array) -> Array:
    return Shape(model.vertices, model.faces[faces]).compact().vertices


def _near_the_bulk(model: Shape, pieces: Array, areas: Array) -> Array:
    """The faces (F,) of the pieces reached from the largest by short steps, if those are nearly all."""
    corners, piece_areas = model.vertices[model.faces], np.bincount(pieces, areas)
    lows, highs = np.full((len(piece_areas), 3), np.inf), np.full((len(piece_areas), 3), -np.inf)
    np.minimum.at(lows, pieces, corners.min(axis=1))
    np.maximum.at(highs, pieces, corners.max(axis=1))
    weights = piece_areas * (np.bincount(pieces) > LOOSE_FACES)
    reached = np.arange(len(weights)) == weights.argmax()
    while True:
        low, high = lows[reached].min(axis=0), highs[reached].max(axis=0)
        gaps = np.maximum(lows - high, low - highs).max(axis=1)
        more = (gaps <= APART * (high - low).max()) & (piece_areas > 0) & ~reached
        if not more.any():
            break
        reached |= more
    is_nearly_all = weights[~reached].sum() < MAX_STRAY_AREA * weights.sum()
    is_most = np.count_nonzero(areas[reached[pieces]]) > np.count_nonzero(areas) / 2
    return (reached | (piece_areas == 0))[pieces] if is_nearly_all and is_most else np.ones(len(pieces), bool)


def _is_ground(piece: Array, rest: Array) -> bool:
    """Whether the corners (N, 3) of a piece are a flat, wide thing with the rest (M, 3) to one side."""
    centre = piece.mean(axis=0)
    axes = principal_axes((piece - centre).T @ (piece - centre))
    piece, rest = (piece - centre) @ axes.T, (rest - centre) @ axes.T
    sides, spans = np.ptp(piece, axis=0), np.ptp(rest, axis=0)
    needed = (
        SHEET_WIDTH if sides[2] <= FLAT * sides[1] else SLAB_WIDTH if sides[2] <= SLAB * sides[1] else np.inf
    )
    sunk = min(rest[:, 2].max(), -rest[:, 2].min()) - sides[2] / 2
    return bool((sides[:2] >= needed * spans[:2]).all() and sunk <= 0.1 * spans[2] and spans[2] > sides[2])
