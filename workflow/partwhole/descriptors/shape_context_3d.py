"""3D shape contexts (Frome et al., 2004), as PCL computes them."""

import math

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import unit
from partwhole.geometry.points.grid import CELLS_PER_RADIUS, Grid, find_runs, gather, make_grid, workspace
from partwhole.geometry.scalar import cross, dot, fast_atan2, row
from partwhole.jit import vector_kernel

AZIMUTHS, ELEVATIONS, SHELLS = 12, 11, 15  # PCL's
MIN_RADIUS = 1 / 8  # of the support's, as in the paper


def shape_contexts_3d(
    points: Array, keypoints: Array, normals: Array, zeros: Array, radius: float, density_radius: float
) -> Array:
    """Histograms (K, 12 x 11 x 15) of points (N, 3) round keypoints (K, 3); not normalised.

    Elevation is measured from the unit `normals` (K, 3), and azimuth from `zeros` (K, 3), once those are
    flattened onto the tangent plane. A point's vote is divided by the number within `density_radius` of it.
    """
    zeros = unit(zeros - normals * (zeros * normals).sum(axis=1, keepdims=True))
    edges = radius * MIN_RADIUS ** (1 - np.arange(SHELLS + 1) / SHELLS)
    bands = -np.diff(np.cos(np.linspace(0, np.pi, ELEVATIONS + 1)))
    volumes = 2 * np.pi / AZIMUTHS * np.outer(bands, np.diff(edges**3) / 3)
    grid = make_grid(points, radius)
    # A ball this small holds few points, so cells as wide as its radius are the quickest.
    coarse = make_grid(points, CELLS_PER_RADIUS * density_radius)
    densities = _densities(coarse._replace(radius=float(density_radius)))
    votes = _votes(grid, 1 / densities[grid.order], keypoints, normals, zeros, edges**2)
    return votes * np.tile(volumes.ravel() ** (-1 / 3), AZIMUTHS).astype(np.float32)


@vector_kernel
def _densities(grid: Grid) -> Array:
    densities, runs, limit = np.empty(len(grid.x)), workspace(grid)[0], grid.radius**2
    for p in range(len(grid.x)):
        x, y, z, count = grid.x[p], grid.y[p], grid.z[p], 0
        for run in range(find_runs(grid, (x, y, z), runs)):
            for i in range(runs[run, 0], runs[run, 1]):
                count += (grid.x[i] - x) ** 2 + (grid.y[i] - y) ** 2 + (grid.z[i] - z) ** 2 <= limit
        densities[grid.order[p]] = count
    return densities


@vector_kernel
def _votes(grid: Grid, weights: Array, keypoints: Array, normals: Array, zeros: Array, edges: Array) -> Array:
    """`edges` are the shells' squared radii."""
    size = AZIMUTHS * ELEVATIONS * SHELLS
    histograms, histogram = np.empty((len(keypoints), size), np.float32), np.empty(size)
    runs, offsets, found = workspace(grid)
    bins = np.empty(len(found), np.uint32)
    for k in range(len(keypoints)):
        count = gather(grid, row(keypoints, k), runs, offsets, found)
        normal, zero = row(normals, k), row(zeros, k)
        side = cross(normal, zero)
        for i in range(count):
            offset = offsets[0, i], offsets[1, i], offsets[2, i]
            x, y, z = dot(offset, zero), dot(offset, side), dot(offset, normal)
            azimuth = fast_atan2(y, x) * (AZIMUTHS / (2 * math.pi))
            sector = min(int(azimuth + AZIMUTHS if azimuth < 0 else azimuth), AZIMUTHS - 1)
            band = min(int(fast_atan2(math.sqrt(x * x + y * y), z) * (ELEVATIONS / math.pi)), ELEVATIONS - 1)
            shell = 0
            for edge in range(1, SHELLS):
                shell += dot(offset, offset) > edges[edge]
            bins[i] = (sector * ELEVATIONS + band) * SHELLS + shell
        histogram[:] = 0
        for i in range(count):
            histogram[bins[i]] += weights[found[i]]
        histograms[k] = histogram
    return histograms
