"""A model's visible surface as small discs, with a grid that finds a near one at once.

Every model takes the same room, so a library's models are rows of three arrays that can stay on disk.
"""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.jit import kernel

SURFELS = 20_000
CELLS = 60_000
POSITION_SCALE = 60_000  # a normalised model reaches 0.5, so this fits an int16
NORMAL_SCALE = 127
# `run` counts the discs from this one to the last in its cell.
SURFEL = np.dtype(
    [("x", "i2"), ("y", "i2"), ("z", "i2"), ("nx", "i1"), ("ny", "i1"), ("nz", "i1"), ("run", "u1")]
)
LOW, COUNTS, CELL, RADIUS = 0, 3, 6, 7  # places in `box`


class Surfels(NamedTuple):
    discs: Array  # (SURFELS,) of SURFEL, sorted by cell
    nearest: Array  # (CELLS,) uint16: the first disc of the nearest cell that has any
    box: Array  # (8,) the grid's lowest corner, its cells along each axis, a cell's side and a disc's radius

    def of_model(self, model: int) -> "Surfels":
        """One row of a library's."""
        return Surfels(*(array[model] for array in self))


def make_surfels(points: Array, normals: Array) -> Surfels:
    """From dense points of a normalised model, and their unit normals towards the outside, both (N, 3)."""
    from scipy.ndimage import distance_transform_edt  # slow to import, and searches do not need it

    # One disc for each way that the surface faces in a voxel, so edges and thin sheets keep all their sides.
    sides = (normals @ np.vstack([np.eye(3), -np.eye(3)]).T).argmax(axis=1)
    spacing = max(0.003, 0.02 * np.sqrt(len(_one_each(points, sides, 0.02)) / SURFELS))
    while len(chosen := _one_each(points, sides, spacing)) > SURFELS:
        spacing *= max(1.02 * np.sqrt(len(chosen) / SURFELS), 1.04)
    points, normals = points[chosen], normals[chosen]

    low, high = points.min(axis=0), points.max(axis=0)
    cell = 1.5 * spacing
    while (counts := ((high - low) / cell).astype(int) + 3).prod() > CELLS:
        cell *= 1.02
    low = (low + high - counts * cell) / 2
    places = (points - low) / cell
    homes = np.ravel_multi_index(places.astype(int).T, counts)
    order = np.lexsort([((places % 1 - 0.5) ** 2).sum(axis=1), homes])
    points, normals, homes = points[order], normals[order], homes[order]

    discs = np.zeros(SURFELS, SURFEL)
    for name, values in zip(SURFEL.names or (), [*(points.T * POSITION_SCALE), *(normals.T * NORMAL_SCALE)]):
        discs[name][: len(points)] = values.round()
    discs["run"][: len(points)] = np.minimum(homes.searchsorted(homes, "right") - np.arange(len(homes)), 255)
    empty = np.bincount(homes, minlength=counts.prod()).reshape(counts) == 0
    sources = np.ravel_multi_index(
        distance_transform_edt(empty, return_distances=False, return_indices=True), counts
    )
    nearest = np.zeros(CELLS, np.uint16)
    nearest[: counts.prod()] = homes.searchsorted(sources.ravel())
    return Surfels(discs, nearest, np.array([*low, *counts, cell, 0.8 * spacing]))


def oriented_discs(discs: Array) -> tuple[Array, Array]:
    """The centres and normals, each (N, 3), of those that are in use."""
    used = discs[discs["run"] > 0]
    centres, normals = (np.column_stack([used[prefix + axis] for axis in "xyz"]) for prefix in ("", "n"))
    return centres / POSITION_SCALE, normals / NORMAL_SCALE


def sample_discs(discs: Array, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """The centres and normals, each (count, 3), of random discs."""
    return oriented_discs(rng.choice(discs[discs["run"] > 0], count))


@kernel
def _one_each(points: Array, sides: Array, spacing: float) -> Array:
    """For each voxel and side, the point nearest the voxel's centre."""
    size = 1 << int(np.log2(1.3 * len(points)) + 1)
    keys, best, gaps = np.zeros(size, np.int64), np.full(size, -1, np.int32), np.empty(size, np.float32)
    for i in range(len(points)):
        key, gap = sides[i] + 1, 0.0
        for axis in range(3):
            place = (points[i, axis] + 1) / spacing
            key, gap = key * 1024 + int(place), gap + (place - int(place) - 0.5) ** 2
        slot = (key * 2654435761 >> 20) & (size - 1)
        while keys[slot] != 0 and keys[slot] != key:
            slot = (slot + 1) & (size - 1)
        if keys[slot] == 0 or gap < gaps[slot]:
            keys[slot], best[slot], gaps[slot] = key, i, gap
    return best[best >= 0]
