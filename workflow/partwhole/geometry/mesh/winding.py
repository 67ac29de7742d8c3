"""Turning faces outwards: by what can be seen, for a modeller's mesh, or by curvature, for a smooth part."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from partwhole.arrays import Array
from partwhole.geometry.frames import axes_towards, fibonacci_directions, unit
from partwhole.geometry.images.render import render
from partwhole.shapes.shape import Shape

DIRECTIONS, RESOLUTION = 64, 256  # of the views that vote: enough to see into a mug, and to hit most faces
RELIABLE_MAJORITY = 0.8  # of the votes, net. A file whose winding wins by this is trusted for unseen faces
HABIT_WEIGHT = 0.5  # a piece goes against the file's habit only if this share of its bending, net, says so


class Hinges(NamedTuple):
    """The H edges that have just two faces."""

    first: Array  # (H,) a face
    second: Array  # (H,) the other
    clash: Array  # (H,) whether they run the same way along it, and so are wound differently
    lengths: Array  # (H,)


def orient_by_visibility(mesh: Shape) -> Shape:
    """Wind each face of a centred mesh towards the side from which more views see it."""
    vectors, radius = mesh.area_vectors(), np.linalg.norm(mesh.vertices, axis=1).max()
    votes = np.zeros(len(mesh.faces))
    for axes in axes_towards(fibonacci_directions(DIRECTIONS)):
        seen = render(mesh, axes, RESOLUTION, radius).faces()
        votes += np.bincount(seen, minlength=len(votes)) * np.sign(vectors @ axes[2])
    is_reliable = abs(votes.sum()) > RELIABLE_MAJORITY * np.abs(votes).sum()
    away_from_centre = (vectors * mesh.vertices[mesh.faces[:, 0]]).sum(axis=1)
    if_unseen = votes.sum() if is_reliable else away_from_centre
    return _flipped(mesh, np.where(votes != 0, votes, if_unseen) < 0)


def wind_outwards(mesh: Shape) -> Shape:
    """Wind neighbouring faces alike, and each piece so that it is convex on the whole."""
    hinges = _hinges(mesh)
    piece, sign = _consistent_signs(hinges, len(mesh.faces))
    normals = unit(mesh.area_vectors()) * sign[:, None]
    centres = mesh.vertices[mesh.faces].mean(axis=1)
    first, second, pieces = hinges.first, hinges.second, 2 * len(mesh.faces)
    across = unit(centres[second] - centres[first])
    bends = hinges.lengths * np.vecdot(normals[second] - normals[first], across)  # positive where convex
    convexity = np.bincount(piece[first], bends, pieces)
    bending = np.bincount(piece[first], np.abs(bends), pieces)
    # A piece that is not clearly convex or concave keeps to the file's habit.
    as_saved = np.sign(np.bincount(piece, sign, pieces))
    habit = np.sign(convexity @ as_saved) * as_saved
    outwards = convexity + HABIT_WEIGHT * bending * habit
    return _flipped(mesh, sign * outwards[piece] < 0)


def _flipped(mesh: Shape, which: Array) -> Shape:
    return Shape(mesh.vertices, np.where(which[:, None], mesh.faces[:, ::-1], mesh.faces))


def _consistent_signs(hinges: Hinges, count: int) -> tuple[Array, Array]:
    """Each face's piece (F,), and the sign (F,) that winds it like the rest of that piece."""
    # The orientation double cover: face f is node f as it is, and node f + count turned over.
    first, second, clash, _ = hinges
    starts = np.concatenate([first, first + count])
    ends = np.concatenate([np.where(clash, second + count, second), np.where(clash, second, second + count)])
    links = coo_array((np.ones(len(starts)), (starts, ends)), (2 * count, 2 * count))
    as_it_is, turned_over = connected_components(links, directed=False)[1].reshape(2, count)
    return np.minimum(as_it_is, turned_over), np.where(as_it_is <= turned_over, 1, -1)


def _hinges(mesh: Shape) -> Hinges:
    starts, ends = mesh.faces.ravel().astype(np.int64), np.roll(mesh.faces, -1, axis=1).ravel()
    keys = np.minimum(starts, ends) * len(mesh.vertices) + np.maximum(starts, ends)
    order = np.argsort(keys)
    run_starts = np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1))
    pairs = run_starts[:-1][np.diff(run_starts) == 2]
    a, b = order[pairs], order[pairs + 1]
    lengths = np.linalg.norm(mesh.vertices[starts[a]] - mesh.vertices[ends[a]], axis=1)
    return Hinges(a // 3, b // 3, starts[a] == starts[b], lengths)
