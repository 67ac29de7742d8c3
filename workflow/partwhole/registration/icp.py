"""Point-to-plane ICP with scale, for many starting poses at once.

Residuals are measured in the scan's own units, so that shrinking a scan does not improve its fit.
"""

import math
from typing import Any

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.scalar import Vector, cross, dot, eliminate, minus, row
from partwhole.jit import helper, vector_kernel
from partwhole.registration.surfels import CELL, COUNTS, LOW, NORMAL_SCALE, POSITION_SCALE, RADIUS, Surfels

UNKNOWNS = 7  # turn, shift and growth
DAMPING = 0.003
MAX_GROWTH = 0.08  # in one step


@vector_kernel
def align(
    points: Array, poses: Array, models: Array, library: Surfels, steps: int, fine: bool, scaling: bool
) -> Array:
    """Improve poses (H, 3, 4) in place, and give each point's final distance (H, N) from the surface.

    `points` (N, 3) are centred, with an RMS radius near 1. Pose h takes them to model `models[h]`, a row of
    each of the library's arrays. `fine` looks at all the discs near a point, not only its cell's first.
    """
    residuals = np.empty((len(poses), len(points)))
    moved, cells, towards = (
        np.empty((len(points), 3)),
        np.empty(len(points), np.uint32),
        np.empty((len(points), 3)),
    )
    system = np.empty((UNKNOWNS, UNKNOWNS + 1))
    for h in range(len(poses)):
        pose, gaps = poses[h], residuals[h]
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
                disc = _best_disc(discs, nearest, box, point) if fine else cells[i]
                radius = box[RADIUS] if fine else max(box[RADIUS], 0.8 * box[CELL])
                gap, direction = _from_disc(discs[disc], point, radius)
                gaps[i], (towards[i, 0], towards[i, 1], towards[i, 2]) = gap / scale, direction
            if step < steps:
                _normal_equations(pose, scale, moved, gaps, towards, scaling, system)
                if _take_step(pose, scale, system) < 1e-4:
                    break
    return residuals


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
def _best_disc(discs: Array, nearest: Array, box: Array, point: Vector) -> int:
    """Among the eight cells round the point. A disc counts as nearer if the point lies in its plane."""
    best, least, seen = 0, np.inf, (-1, -1, -1, -1)
    x, y, z = point[0] * POSITION_SCALE, point[1] * POSITION_SCALE, point[2] * POSITION_SCALE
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
            best, least = (d, cost) if cost < least else (best, least)
    return best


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
    pose: Array, scale: float, moved: Array, gaps: Array, towards: Array, scaling: bool, system: Array
) -> None:
    """Gauss-Newton about the scan's centre, with Cauchy weights that tighten as the fit improves."""
    usual = 0.0
    for i in range(len(gaps)):
        usual += min(gaps[i], 0.2) / len(gaps)
    softness, total = 1 / (2 * usual + 1e-3) ** 2, 0.0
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
        system[a, a] += DAMPING * total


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
