"""Would the model have looked like the scan? What the scanner saw wherever the scan does not show it.

The scan's outline is a ring of pixels just outside those that agree with the model. If the model is right,
it ends there too, or something is in the way.
"""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.scalar import dot, minus, row
from partwhole.jit import helper, kernel
from partwhole.registration.rendering import COMPASS, Rendering, face_plane, height_at, is_inside, project

# What a pixel says.
(
    NOTHING,  # the model is not there, or is too steep or too near a shadow to be sure of
    AGREES,
    GAP,  # the model is there, and nothing was measured: something in the way, a dropout, or free space
    SEEN_THROUGH,  # the scanner measured something behind the model
    SKIN,  # something lies just in front of the model: a misfit, or a surface that the model would pierce
    HIDDEN,  # something is in the way
    RUNS_ON,  # the model ends, but the measured surface goes on
) = range(7)
STATES = 7
GRAZING = 0.42  # cosine; sensors drop surfaces that are tilted by more than 65 degrees
SHADOW_SLOPE = 12.0  # a viewpoint that was estimated may be 5 degrees off, and so may its shadows
SKIN_DEPTH = 2.5  # in tolerances
FAR = 1e6


class Comparison(NamedTuple):
    states: Array  # (R, R)
    ring: Array  # (R, R) mask of the scan's outline
    areas: Array  # (STATES,) pixels in each state
    lengths: Array  # (STATES,) the same, on the outline


@kernel
def compare(
    rendering: Rendering, agreeing: Array, others: Array, blur: float, tolerance: float
) -> Comparison:
    """`agreeing` (N, 3) are the points that lie on the model, and `others` (M, 3) all else that was seen."""
    size = len(rendering.heights)
    gaps, sources = np.full((size, size), FAR, np.float32), np.zeros((size, size), np.int32)
    measured, which = np.full((size, size), -np.inf), np.zeros((size, size), np.int32)
    for n in range(len(agreeing)):
        i, j, _ = project(rendering, row(agreeing, n))
        if is_inside(gaps, i, j):
            gaps[i, j], sources[i, j] = 0, i * size + j
    for n in range(len(others)):
        i, j, height = project(rendering, row(others, n))
        if is_inside(gaps, i, j) and height > measured[i, j]:
            measured[i, j], which[i, j] = height, n
            if rendering.faces[i, j] >= 0 and _off_face(rendering, i, j, others, n) < tolerance / 2:
                gaps[i, j], sources[i, j] = 0, i * size + j  # a mask may be too tight
    _chamfer(gaps, sources)

    reach = max(blur / rendering.pixel, 1.5)
    states, ring = np.zeros((size, size), np.uint8), np.zeros((size, size), np.bool_)
    for i in range(size):
        for j in range(size):
            if gaps[i, j] < reach:
                states[i, j] = AGREES if rendering.faces[i, j] >= 0 else NOTHING
                continue
            ring[i, j] = gaps[i, j] < reach + 1
            if rendering.faces[i, j] >= 0:
                a, b = _measured_near(measured, i, j)
                states[i, j] = _missing(rendering, i, j, height_at(measured, a, b), tolerance)
            elif ring[i, j] and measured[i, j] > -np.inf:
                a, b = divmod(sources[i, j], size)
                flat = rendering.faces[a, b] >= 0 and _facing(rendering, a, b) > GRAZING
                if flat and _off_face(rendering, a, b, others, which[i, j]) < tolerance / 4:
                    states[i, j] = RUNS_ON
    areas, lengths = np.zeros(STATES), np.zeros(STATES)
    for i in range(size):
        for j in range(size):
            if ring[i, j] or states[i, j] != NOTHING:
                areas[states[i, j]] += 1
                lengths[states[i, j]] += ring[i, j]
    return Comparison(states, ring, areas, lengths)


@kernel
def unmeasured(rendering: Rendering, points: Array) -> int:
    """How many of the model's pixels face the scanner, with none of the points (N, 3) on or beside them."""
    size = len(rendering.heights)
    measured = np.zeros((size, size), np.bool_)
    for n in range(len(points)):
        i, j, _ = project(rendering, row(points, n))
        measured[max(i - 1, 0) : i + 2, max(j - 1, 0) : j + 2] = True
    count = 0
    for i in range(size):
        for j in range(size):
            count += rendering.faces[i, j] >= 0 and not measured[i, j] and _facing(rendering, i, j) > GRAZING
    return count


@helper
def _missing(rendering: Rendering, i: int, j: int, measured: float, tolerance: float) -> int:
    """The state of a pixel where the model is, and the scan does not agree."""
    height, facing = rendering.heights[i, j], _facing(rendering, i, j)
    if facing < GRAZING:
        return NOTHING
    if measured > -np.inf:
        in_front = (measured - height) * facing
        return HIDDEN if in_front > SKIN_DEPTH * tolerance else SKIN if in_front > 0 else SEEN_THROUGH
    for step in (2, 4, 8):
        for x, y in COMPASS:
            beside = height_at(rendering.heights, round(i + step * x), round(j + step * y))
            if beside - height > SHADOW_SLOPE * (step - 1) * rendering.pixel:
                return NOTHING
    return GAP


@helper
def _measured_near(measured: Array, i: int, j: int) -> tuple[int, int]:
    """This pixel or else a neighbour with a measurement, since the sensor's own pixels are not ours."""
    for a, b in ((i, j), (i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)):
        if height_at(measured, a, b) > -np.inf:
            return a, b
    return i, j


@helper
def _facing(rendering: Rendering, i: int, j: int) -> float:
    """The cosine between a pixel's ray and its face's normal."""
    scale, middle = rendering.pixel * rendering.nearness, len(rendering.heights) / 2
    ray = (i - middle) * scale, (j - middle) * scale, -1.0
    return abs(dot(face_plane(rendering, rendering.faces[i, j])[1], ray)) / np.sqrt(dot(ray, ray))


@helper
def _off_face(rendering: Rendering, i: int, j: int, points: Array, n: int) -> float:
    """How far a point is from the plane of a pixel's face; a steep face's plane says nothing."""
    corner, normal = face_plane(rendering, rendering.faces[i, j])
    return abs(dot(minus(row(points, n), corner), normal)) if abs(normal[2]) > GRAZING else np.inf


@helper
def _chamfer(gaps: Array, sources: Array) -> None:
    """Borgefors's two-pass distance transform, in place, carrying the nearest zero's number along."""
    size = len(gaps)
    for sign in (1, -1):
        for a in range(1, size - 1):
            for b in range(1, size - 1):
                i, j = (a, b) if sign > 0 else (size - 1 - a, size - 1 - b)
                for di, dj, length in ((0, 1, 1.0), (1, -1, 1.41), (1, 0, 1.0), (1, 1, 1.41)):
                    before = np.uint32(i - sign * di), np.uint32(j - sign * dj)
                    if gaps[before] + length < gaps[i, j]:
                        gaps[i, j], sources[i, j] = gaps[before] + length, sources[before]
