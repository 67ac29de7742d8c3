"""Turning faces outwards: by what can be seen, for a modeller's mesh, or by curvature, for a smooth part."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from partwhole.arrays import Array
from partwhole.geometry.frames import axes_towards, fibonacci_directions, unit
from partwhole.geometry.images.render import render
from partwhole.shapes.shape import Shape

SKY_DIRECTIONS, SKY_RESOLUTION = 64, 256


def orient_by_visibility(mesh: Shape) -> Shape:
    """Wind each face of a centred mesh towards the side from which more of the sky sees it."""
    vectors, radius = mesh.area_vectors(), np.linalg.norm(mesh.vertices, axis=1).max()
    votes = np.zeros(len(mesh.faces))
    for axes in axes_towards(fibonacci_directions(SKY_DIRECTIONS)):
        hits = np.bincount(
            render(mesh, axes, SKY_RESOLUTION, radius).face.ravel() + 1, minlength=len(votes) + 1
        )
        votes += hits[1:] * np.sign(vectors @ axes[2])
    # Faces too small or too hidden to be hit follow the file's winding if that proved reliable.
    reliable = abs(votes.sum()) > 0.8 * np.abs(votes).sum()
    otherwise = votes.sum() if reliable else (vectors * mesh.vertices[mesh.faces[:, 0]]).sum(axis=1)
    turned = np.where(votes != 0, votes, otherwise) < 0
    return Shape(mesh.vertices, np.where(turned[:, None], mesh.faces[:, ::-1], mesh.faces))


def wind_outwards(mesh: Shape) -> Shape:
    """Wind neighbouring faces alike, and each piece so that it is convex on the whole."""
    count = len(mesh.faces)
    first, second, clash, lengths = _hinges(mesh)
    # Each face is two nodes, as it is and turned over. Agreeing nodes are linked.
    links = np.r_[first, first + count], np.r_[second + count * clash, second + count * ~clash]
    sides = connected_components(coo_array((np.ones(2 * len(first)), links), (2 * count,) * 2), False)[1]
    piece, sign = sides.reshape(2, count).min(axis=0), np.where(sides[:count] <= sides[count:], 1, -1)
    normals, centres = unit(mesh.area_vectors()) * sign[:, None], mesh.vertices[mesh.faces].mean(axis=1)
    bends = lengths * np.vecdot(normals[second] - normals[first], unit(centres[second] - centres[first]))
    convexity = np.bincount(piece[first], bends, 2 * count)
    bending = np.bincount(piece[first], np.abs(bends), 2 * count)
    # A piece that is not clearly convex or concave keeps to the file's habit.
    as_saved = np.sign(np.bincount(piece, sign, 2 * count))
    habit = np.sign(convexity @ as_saved) * as_saved
    turned = sign * (convexity + 0.5 * bending * habit)[piece] < 0
    return Shape(mesh.vertices, np.where(turned[:, None], mesh.faces[:, ::-1], mesh.faces))


def _hinges(mesh: Shape) -> tuple[Array, Array, Array, Array]:
    """For each edge with just two faces: those faces, whether they run the same way along it, its length."""
    starts, ends = mesh.faces.ravel().astype(np.int64), np.roll(mesh.faces, -1, axis=1).ravel()
    keys = np.minimum(starts, ends) * len(mesh.vertices) + np.maximum(starts, ends)
    order = np.argsort(keys)
    begins = np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1))
    a, b = order[begins[:-1][np.diff(begins) == 2] + [[0], [1]]]
    lengths = np.linalg.norm(mesh.vertices[starts[a]] - mesh.vertices[ends[a]], axis=1)
    return a // 3, b // 3, starts[a] == starts[b], lengths
