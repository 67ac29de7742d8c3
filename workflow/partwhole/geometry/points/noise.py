"""How finely and how exactly a surface was sampled, from the points alone."""

import math
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.normals import estimate_normals
from partwhole.geometry.scalar import dot, eliminate, row, tangent_axes
from partwhole.jit import vector_kernel

PROBES, NEIGHBOURS = 48, 24
SMOOTH_QUANTILE = 0.4  # of the probes' roughness; the rest may lie on edges
SPARSE_QUANTILE = 0.7  # of their spacing; the rest may be strays, or on the rim
# A depth camera smooths over about 9 pixels, so its noise shows in full only across a patch wider than that.
THINNING = 6
MAX_THICKNESS = (
    0.2  # a patch whose roughness is a larger share of its radius is a ball of noise, and understates it
)
MIN_POINTS = 400  # fewer would take the object's own curves for noise
BLOCK = 64  # points whose distances are tested at once


class Sampling(NamedTuple):
    spacing: float  # the side of the surface's square that a point stands for
    noise: float  # the standard deviation across the surface
    fine_noise: float  # the same among near neighbours only, or infinite where they are a ball of noise
    normals: Array  # (P, 3) at each probe, of either sign
    densities: Array  # (P,) points to a unit of area there


def measure_sampling(points: Array, probes: Array) -> Sampling:
    """Of points (N, 3), by fitting patches round the first of some `probes` (P, 3) on their surface."""
    probes = probes[:PROBES]
    patches = _patches(points, probes)
    # The points of a disc lie at a mean square of half its radius's.
    densities = min(NEIGHBOURS, len(points)) / (2 * np.pi * _mean_squares(patches))
    spacing = _quantile(densities, 1 - SPARSE_QUANTILE) ** -0.5
    normals, roughness = _fit_quadrics(patches)
    fine_noise = _quantile(roughness, SMOOTH_QUANTILE) if _is_thin(patches, roughness) else math.inf
    while True:
        kept = max(1 / THINNING, MIN_POINTS / len(points))
        if kept < 0.7:
            points = points.compress(np.random.default_rng(0).random(len(points)) < kept, axis=0)
            patches = _patches(points, probes)
            normals, roughness = _fit_quadrics(patches)
        if kept > 1 / THINNING or _is_thin(patches, roughness):
            return Sampling(spacing, _quantile(roughness, SMOOTH_QUANTILE), fine_noise, normals, densities)


def _is_thin(patches: Array, roughness: Array) -> bool:
    return _quantile(roughness / np.sqrt(2 * _mean_squares(patches)), SMOOTH_QUANTILE) <= MAX_THICKNESS


def _quantile(values: Array, share: float) -> float:
    return float(np.sort(values)[int(share * (len(values) - 1))])


def _patches(points: Array, probes: Array) -> Array:
    """The offsets (P, NEIGHBOURS, 3) of each probe's neighbours from it."""
    near = _nearest_distinct(np.ascontiguousarray(points.T, np.float32), probes.astype(np.float32))
    return points[near] - probes[:, None]


def _mean_squares(patches: Array) -> Array:
    return np.einsum("pkx,pkx->p", patches, patches) / NEIGHBOURS + 1e-24


def _fit_quadrics(patches: Array) -> tuple[Array, Array]:
    """Each patch's normal (P, 3), and the standard deviation (P,) of its heights about a quadratic."""
    rows = np.arange(patches.size // 3, dtype=np.int32).reshape(len(patches), -1)
    normals = estimate_normals(patches.reshape(-1, 3), rows)
    return normals, _quadric_residuals(patches, normals)


@vector_kernel
def _quadric_residuals(patches: Array, normals: Array) -> Array:
    residuals, system, moments = np.empty(len(patches)), np.empty((6, 7)), np.empty(6)
    for p in range(len(patches)):
        normal = row(normals, p)
        u, v = tangent_axes(*normal)
        size = math.sqrt(dot(row(patches[p], NEIGHBOURS - 1), row(patches[p], NEIGHBOURS - 1))) + 1e-12
        system[:], squares = 0, 0.0
        for k in range(NEIGHBOURS):
            offset = row(patches[p], k)
            x, y, z = dot(offset, u) / size, dot(offset, v) / size, dot(offset, normal) / size
            terms, squares = (1.0, x, y, x * x, x * y, y * y, z), squares + z * z
            for i in range(6):
                for j in range(7):
                    system[i, j] += terms[i] * terms[j]
        for i in range(6):
            moments[i] = system[i, 6]
            system[i, i] += 1e-6  # points on a line leave it singular
        eliminate(system, 6)
        for i in range(6):
            squares -= moments[i] * system[i, 6]
        residuals[p] = size * math.sqrt(max(squares, 0.0) / (NEIGHBOURS - 6))
    return residuals


@vector_kernel
def _nearest_distinct(columns: Array, probes: Array) -> Array:
    """Each probe's neighbours (P, NEIGHBOURS) among points (3, N), nearest first. Repeats count once."""
    x, y, z = columns[0], columns[1], columns[2]
    near, blocks = np.zeros((len(probes), NEIGHBOURS), np.int64), (len(x) + BLOCK - 1) // BLOCK
    squares, least = np.full(blocks * BLOCK, np.inf, np.float32), np.empty(blocks, np.int32)
    best, bits = np.empty(NEIGHBOURS, np.float32), squares.view(np.int32)
    for p in range(len(probes)):
        px, py, pz = probes[p, 0], probes[p, 1], probes[p, 2]
        for i in range(len(x)):
            squares[i] = (x[i] - px) * (x[i] - px) + (y[i] - py) * (y[i] - py) + (z[i] - pz) * (z[i] - pz)
        nearest_block = 0
        for block in range(blocks):
            lowest = bits[block * BLOCK]  # positive floats order as their bits do, and those vectorise
            for i in range(BLOCK):
                lowest = min(lowest, bits[np.uint64(block * BLOCK + i)])
            least[block] = lowest
            nearest_block = block if lowest < least[nearest_block] else nearest_block
        best[:], held, lows = np.inf, 0, least.view(np.float32)
        for turn in range(blocks):  # from the nearest on, so that most can be passed over
            block = (nearest_block + turn) % blocks
            for i in range(block * BLOCK, (block + 1) * BLOCK if lows[block] < best[-1] else 0):
                if squares[i] >= best[-1]:
                    continue
                slot, repeated = min(held, NEIGHBOURS - 1), False
                for k in range(held):
                    j = near[p, k]
                    repeated |= best[k] == squares[i] and x[j] == x[i] and y[j] == y[i] and z[j] == z[i]
                if repeated:
                    continue
                while slot and best[slot - 1] > squares[i]:
                    best[slot], near[p, slot] = best[slot - 1], near[p, slot - 1]
                    slot -= 1
                best[slot], near[p, slot], held = squares[i], i, min(held + 1, NEIGHBOURS)
        for k in range(held, NEIGHBOURS):
            near[p, k] = near[p, held - 1]
    return near
