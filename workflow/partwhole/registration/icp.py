"""Point-to-plane ICP with scale, for many starting poses at once.

Residuals are measured in the scan's own units, so that shrinking a scan does not improve its fit.
"""

import math
from typing import Any

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.mesh.bvh import Bvh, nearest_on_mesh
from partwhole.geometry.scalar import Vector, cross, dot, eliminate, minus, row
from partwhole.jit import helper, vector_kernel
from partwhole.registration.surfels import CELL, COUNTS, LOW, NORMAL_SCALE, POSITION_SCALE, RADIUS, Surfels

UNKNOWNS = 7  # turn, shift and growth
DAMPING, FINE_DAMPING = 0.003, 1e-5  # Levenberg's, for each point: it holds still what a scan leaves free
MAX_USUAL_GAP = 0.2  # so that strays do not loosen the weights
CONVERGED = 1e-4  # the size of a step, in radians and radii
AWAY = -0.4  # the cosine beyond which a disc cannot have been seen, though the view is only a guess
WALL_CELLS = (1.0, 3.0)  # how far to look for a wall's near side
MAX_GROWTH = 0.08  # in one step


@vector_kernel
def align(
    points: Array,
    poses: Array,
    models: Array,
    views: Array,
    library: Surfels,
    steps: int,
    fine: bool,
    scaling: bool,
) -> Array:
    """Improve poses (H, 3, 4) in place, and give each point's final distance (H, N) from the surface.

    `points` (N, 3) are centred, with an RMS radius near 1. Pose h takes them to model `models[h]`, a row of
    each of the library's arrays. `fine` looks at all the discs near a point, not only its cell's first.
    `views` (H, 3) point from the model to the scanner, or are zero: a wall's far side is then passed over.
    """
    residuals = np.empty((len(poses), len(points)))
    moved, cells, towards = (
        np.empty((len(points), 3)),
        np.empty(len(points), np.uint32),
        np.empty((len(points), 3)),
    )
    system = np.empty((UNKNOWNS, UNKNOWNS + 1))
    for h in range(len(poses)):
        pose, gaps, view = poses[h], residuals[h], row(views, h)
        discs, nearest, box = library.discs[models[h]], library.nearest[models[h]], library.box[models[h]]
        _square_up(pose)
        for step in range(steps + 1):
            scale = math.sqrt(dot(row(pose, 0), row(pose, 0)))
            # Apart from the rest, so that the cache misses overlap.
            for i in range(len(points)):
                for axis in range(3):
                    moved[i, axis] = dot(row(pose, axis), row(points, i)) + pose[axis, 3]
                cells[i] = nearest[_cell(box, row(moved, i), 0.0, 0.0, 0.0)]
            for i in range(len(points)):
                point = row(moved, i)
                disc = _best_disc(discs, nearest, box, point, view) if fine else cells[i]
                if _faces_away(discs[disc], view):
                    disc = _disc_in_front(discs, nearest, box, point, view, disc)
                radius = box[RADIUS] if fine else max(box[RADIUS], 0.8 * box[CELL])
                gap, direction = _from_disc(discs[disc], point, radius)
                gaps[i], (towards[i, 0], towards[i, 1], towards[i, 2]) = gap / scale, direction
            if step < steps:
                # Cauchy's weights tighten as the fit improves.
                usual = 0.0
                for gap in gaps:
                    usual += min(gap, MAX_USUAL_GAP) / len(gaps)
                _normal_equations(pose, moved, gaps, towards, scaling, 2 * usual + 1e-3, DAMPING, system)
                if _take_step(pose, scale, system) < CONVERGED:
                    break
    return residuals


def align_on_mesh(points: Array, pose: Array, bvh: Bvh, steps: int, scaling: bool, tolerance: float) -> Array:
    """A better pose (3, 4), by the mesh itself. Points near the tolerance still pull, so edges line up."""
    pose = pose.copy()
    for _ in range(steps):
        scale, moved = np.linalg.norm(pose[0, :3]), points @ pose[:, :3].T + pose[:, 3]
        gaps, towards = nearest_on_mesh(bvh, moved, 4 * tolerance * scale)
        if _step(pose, moved, gaps / scale, towards, scaling, tolerance / 2) < max(
            gaps.mean() / scale / 5, 5 * CONVERGED
        ):
            break
    return pose


@vector_kernel
def _step(pose: Array, moved: Array, gaps: Array, towards: Array, scaling: bool, width: float) -> float:
    system = np.empty((UNKNOWNS, UNKNOWNS + 1))
    _normal_equations(pose, moved, gaps, towards, scaling, width, FINE_DAMPING, system)
    return _take_step(pose, math.sqrt(dot(row(pose, 0), row(pose, 0))), system)


@helper
def _square_up(pose: Array) -> None:
    """Remove any shear, such as rounding leaves, keeping the first row."""
    first = row(pose, 0)
    third = cross(first, row(pose, 1))
    second = cross(third, first)
    for k in range(3):
        pose[1, k] = second[k] * math.sqrt(dot(first, first) / dot(second, second))
        pose[2, k] = third[k] * math.sqrt(dot(first, first) / dot(third, third))


@helper
def _cell(box: Array, point: Vector, dx: float, dy: float, dz: float) -> int:
    per_cell = 1 / box[CELL]
    i = int(min(max((point[0] - box[LOW]) * per_cell + dx, 0.0), box[COUNTS] - 1))
    j = int(min(max((point[1] - box[LOW + 1]) * per_cell + dy, 0.0), box[COUNTS + 1] - 1))
    k = int(min(max((point[2] - box[LOW + 2]) * per_cell + dz, 0.0), box[COUNTS + 2] - 1))
    return (i * int(box[COUNTS + 1]) + j) * int(box[COUNTS + 2]) + k


@helper
def _best_disc(discs: Array, nearest: Array, box: Array, point: Vector, view: Vector) -> int:
    """Among the eight cells round the point. A disc counts as nearer if the point lies in its plane."""
    best, least, seen = 0, np.inf, (-1, -1, -1, -1)
    x, y, z = point[0] * POSITION_SCALE, point[1] * POSITION_SCALE, point[2] * POSITION_SCALE
    penalty = (2 * box[CELL] * POSITION_SCALE) ** 2
    for corner in range(8):
        first = int(
            np.int64(
                nearest[_cell(box, point, (corner >> 2) - 0.5, (corner >> 1 & 1) - 0.5, (corner & 1) - 0.5)]
            )
        )
        if (first == seen[0]) | (first == seen[1]) | (first == seen[2]) | (first == seen[3]):
            continue
        seen = first, seen[0], seen[1], seen[2]
        for d in range(first, first + discs[first].run):
            disc = discs[np.uint32(d)]
            dx, dy, dz = x - disc.x, y - disc.y, z - disc.z
            height = dx * disc.nx + dy * disc.ny + dz * disc.nz
            cost = dx * dx + dy * dy + dz * dz + height * height * (15 / NORMAL_SCALE**2)
            cost += penalty if _faces_away(disc, view) else 0.0
            best, least = (d, cost) if cost < least else (best, least)
    return best


@helper
def _faces_away(disc: Any, view: Vector) -> bool:
    return disc.nx * view[0] + disc.ny * view[1] + disc.nz * view[2] < AWAY * NORMAL_SCALE


@helper
def _disc_in_front(discs: Array, nearest: Array, box: Array, point: Vector, view: Vector, behind: int) -> int:
    """The near side of a wall, found by stepping through it from the disc on its far side."""
    far = discs[behind]
    x, y, z = -far.nx / NORMAL_SCALE, -far.ny / NORMAL_SCALE, -far.nz / NORMAL_SCALE
    for cells in WALL_CELLS:
        disc = nearest[_cell(box, point, cells * x, cells * y, cells * z)]
        if not _faces_away(discs[disc], view):
            return int(np.int64(disc))
    return int(np.int64(behind))


@helper
def _from_disc(disc: Any, point: Vector, radius: float) -> tuple[float, Vector]:
    """The distance from a disc to the point, and the unit vector along which it grows."""
    offset = minus(point, (disc.x / POSITION_SCALE, disc.y / POSITION_SCALE, disc.z / POSITION_SCALE))
    normal = disc.nx / NORMAL_SCALE, disc.ny / NORMAL_SCALE, disc.nz / NORMAL_SCALE
    height = dot(offset, normal) + 1e-12
    across = offset[0] - height * normal[0], offset[1] - height * normal[1], offset[2] - height * normal[2]
    beyond = max(1 - radius / math.sqrt(dot(across, across) + 1e-30), 0.0)
    x, y = height * normal[0] + beyond * across[0], height * normal[1] + beyond * across[1]
    z = height * normal[2] + beyond * across[2]
    gap = math.sqrt(x * x + y * y + z * z) + 1e-30
    return gap, (x / gap, y / gap, z / gap)


@helper
def _normal_equations(
    pose: Array,
    moved: Array,
    gaps: Array,
    towards: Array,
    scaling: bool,
    width: float,
    damping: float,
    system: Array,
) -> None:
    """Gauss-Newton about the scan's centre, with Cauchy weights that halve at a gap of `width`."""
    scale, softness, total = math.sqrt(dot(row(pose, 0), row(pose, 0))), 1 / width**2, 0.0
    system[:] = 0
    for i in range(len(gaps)):
        arm = (
            (moved[i, 0] - pose[0, 3]) / scale,
            (moved[i, 1] - pose[1, 3]) / scale,
            (moved[i, 2] - pose[2, 3]) / scale,
        )
        direction, weight = row(towards, i), 1 / (1 + softness * gaps[i] ** 2)
        growth = dot(arm, direction) - gaps[i] if scaling else 0.0
        turn = cross(arm, direction)
        values = turn[0], turn[1], turn[2], direction[0], direction[1], direction[2], growth, -gaps[i]
        for a in range(UNKNOWNS):
            for b in range(UNKNOWNS + 1):
                system[a, b] += weight * values[a] * values[b]
        total += weight
    for a in range(UNKNOWNS):
        system[a, a] += damping * total


@helper
def _take_step(pose: Array, scale: float, system: Array) -> float:
    """Solve the equations, move the pose, and give the size of the move."""
    eliminate(system, UNKNOWNS)
    step = system[:, UNKNOWNS]
    turn = step[0] / 2, step[1] / 2, step[2] / 2
    growth, factor = math.exp(min(max(step[6], -MAX_GROWTH), MAX_GROWTH)), 2 / (1 + dot(turn, turn))
    for k in range(3):
        # Cayley's formula, which gives an exact rotation
        column = pose[0, k], pose[1, k], pose[2, k]
        once = cross(turn, column)
        twice = cross(turn, once)
        for axis in range(3):
            pose[axis, k] = growth * (column[axis] + factor * (once[axis] + twice[axis]))
        pose[k, 3] += scale * step[3 + k]
    size = 0.0
    for a in range(UNKNOWNS):
        size = max(size, abs(step[a]))
    return size
