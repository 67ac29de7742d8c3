"""Where a scan was taken from. A single view gives that away: seen from there, nothing overlaps."""

import math
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import principal_axes, unit
from partwhole.geometry.points.noise import Sampling
from partwhole.geometry.scalar import tangent_axes
from partwhole.jit import helper, kernel

# Lengths are in the RMS radii of the points, which are centred.
REACH, CELLS = 4.0, 128  # of the image, each way and across
HIDDEN_DEPTH = 3.0  # in pixels: a point this far behind another in its pixel is hidden by it
TURNS = (0.24, 0.12, 0.06)  # radians, of the pattern search
NEARNESS_STEP, MAX_NEARNESS = 0.4, 0.22  # to each radian, and in all: no scanner is nearer than 4.5 radii
SIGNIFICANT = 1.5  # standard deviations of the count, by which a move must lower it
# For the fit of densities: Cauchy's widths, and the weight of its start, in probes.
DENSITY_WIDTHS, PRIOR_WEIGHT = (0.5, 0.25, 0.1), 0.2
MOVES = 4  # at each size of step
SINGLE_VIEW = 0.15  # the largest share of hidden points that strays, noise and steep faces explain


class Viewpoint(NamedTuple):
    direction: Array  # (3,) unit, towards the scanner
    distance: float  # infinite for parallel rays
    is_stated: bool = False  # the sensor gave it; otherwise it was estimated

    def axes(self) -> Array:
        """(3, 3) right-handed, with the direction last."""
        return np.array([*tangent_axes(*self.direction), self.direction])


def find_viewpoint(points: Array, spacing: float, guess: Array, sampling: Sampling) -> Viewpoint | None:
    """For points (N, 3) about `spacing` apart, near a direction (3,). None if they are of several views."""
    start = _by_density(sampling, guess)
    # Steep faces hide themselves a little, so overlap is biased; densities are the better witness.
    direction, nearness, hidden = _least_overlap(points, _pixel(spacing), start, start is guess)
    if hidden > SINGLE_VIEW * len(points):
        return None
    return Viewpoint(direction, 1 / nearness if nearness else math.inf)


def _by_density(sampling: Sampling, guess: Array) -> Array:
    """A raster's points thin out as the cosine of the tilt. The guess serves for points that do not."""
    facing = principal_axes(sampling.normals.T @ sampling.normals)[0]
    fits = [_fit_cosines(sampling, start) for start in (guess, facing if facing @ guess > 0 else -facing)]
    direction, scatter = min(fits, key=lambda fit: fit[1])
    shares = sampling.densities / np.median(sampling.densities)
    return direction if scatter < np.median(np.abs(shares - 1)) else guess


def _fit_cosines(sampling: Sampling, start: Array) -> tuple[Array, float]:
    """By reweighted least squares: the direction (3,), and the median error, in median densities."""
    shares = sampling.densities / np.median(sampling.densities)
    slope = start / max(np.median(np.abs(sampling.normals @ start)), 0.3)
    prior = PRIOR_WEIGHT * (np.eye(3) - np.outer(start, start)) + 1e-9 * np.eye(3)
    for width in DENSITY_WIDTHS:
        normals = sampling.normals * np.sign(sampling.normals @ slope)[:, None]
        weighted = normals.T / (1 + ((normals @ slope - shares) / width) ** 2)
        slope = np.linalg.solve(weighted @ normals + prior, weighted @ shares)
    return unit(slope), float(np.median(np.abs(np.abs(sampling.normals @ slope) - shares)))


def stated_viewpoint(points: Array, sensor: Array | None) -> Viewpoint | None:
    """A sensor's place (3,), if the points (N, 3) bear it out: a moved cloud often keeps its header."""
    if sensor is None or not REACH / 2 < (distance := float(np.linalg.norm(sensor))) < math.inf:
        return None
    x, y, z = direction = sensor / distance
    hidden = _count_hidden(points, _pixel(0), x, y, z, 1 / distance)
    return Viewpoint(direction, distance, is_stated=True) if hidden <= 2 * SINGLE_VIEW * len(points) else None


def _pixel(spacing: float) -> float:
    return max(spacing, 2 * REACH / CELLS)


@kernel
def _least_overlap(points: Array, pixel: float, guess: Array, turning: bool) -> tuple[Array, float, int]:
    """Hooke and Jeeves's pattern search, over the direction and one over the distance."""
    x, y, z, nearness = guess[0], guess[1], guess[2], 0.0
    least = _count_hidden(points, pixel, x, y, z, nearness)
    for turn in TURNS:
        for _ in range(MOVES):
            before, (u, v) = least, tangent_axes(x, y, z)
            for a, b, c in ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)):
                i, j, k = (
                    x + turn * (a * u[0] + b * v[0]),
                    y + turn * (a * u[1] + b * v[1]),
                    z + turn * (a * u[2] + b * v[2]),
                )
                length, nearer = math.sqrt(i * i + j * j + k * k), nearness + c * turn * NEARNESS_STEP
                if -1e-9 < nearer <= MAX_NEARNESS and (turning or c or turn == TURNS[-1]):
                    hidden = _count_hidden(points, pixel, i / length, j / length, k / length, nearer)
                    if hidden < least - SIGNIFICANT * math.sqrt(least):
                        x, y, z, nearness, least = (
                            i / length,
                            j / length,
                            k / length,
                            max(nearer, 0.0),
                            hidden,
                        )
            if least == before:
                break
    return np.array([x, y, z]), nearness, least


@kernel
def _count_hidden(points: Array, pixel: float, x: float, y: float, z: float, nearness: float) -> int:
    u, v = tangent_axes(x, y, z)
    side = int(2 * REACH / pixel) + 1
    nearest = np.empty(side * side, np.float32)
    cells, heights = np.empty(len(points), np.uint32), np.empty(len(points), np.float32)
    for i in range(len(points)):
        px, py, pz = points[i, 0], points[i, 1], points[i, 2]
        heights[i] = px * x + py * y + pz * z
        zoom = 1 / (pixel * max(1 - nearness * heights[i], 0.05))
        across, up = px * u[0] + py * u[1] + pz * u[2], px * v[0] + py * v[1] + pz * v[2]
        cells[i] = _cell(across * zoom, side) * side + _cell(up * zoom, side)
    for i in range(len(points)):
        nearest[cells[i]] = heights[i]
    for i in range(len(points)):
        nearest[cells[i]] = max(nearest[cells[i]], heights[i])
    hidden = 0
    for i in range(len(points)):
        hidden += nearest[cells[i]] - heights[i] > HIDDEN_DEPTH * pixel
    return hidden


@helper
def _cell(place: float, side: int) -> int:
    return int(min(max(place + side / 2, 0.0), side - 1.0))
