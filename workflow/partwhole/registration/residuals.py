"""What a scan's distances from a model add up to. Lengths are in the observation's radii."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.voxels import voxel_counts, voxel_numbers
from partwhole.jit import kernel
from partwhole.registration.observation import Observation

PATCH = 0.2  # the side of the patches over which noise averages out; an object has about 200
CLUSTER_LEVELS, CLUSTER_SPACINGS = 3.0, 8.0  # points that depart within so many of either are in one place
BLEMISH_MEDIANS = 9.0  # for normal noise, six standard deviations
MIN_BLEMISH = 0.004  # less may be the pose's own error
RARELY_MIXED = 0.01  # a sensor that mixes pixels does so all along an edge, so fewer are something else


class Residuals(NamedTuple):
    fitness: float  # the share of the object's points that lie within the tolerance
    strays: float  # the share of its points that was set aside: isolated, or mixed at an edge
    mixed: float  # the latter alone
    error: float  # the RMS distance of the rest, up to two tolerances each
    misfit: float  # the same, with noise averaged out over patches
    defect: int  # the most points in one place that lie beyond the tolerance
    blemish: int  # the same, beyond what the rest of the scan shows to be the sensor's error
    blemish_level: float  # which is this
    departing: Array  # (D, 3) all the points beyond that


def sum_up(seen: Observation, points: Array, distances: Array, directions: Array, mixed: Array) -> Residuals:
    """The `points` (N, 3) lie at signed distances (N,) along directions (N, 3) from the model."""
    sizes = np.abs(distances)
    beyond, counted = sizes > seen.tolerance, seen.solid & ~mixed
    defects, strays = np.flatnonzero(beyond & counted), int(np.count_nonzero(beyond & ~counted))
    mixed_share = np.count_nonzero(mixed & seen.solid) / len(points)

    level = min(blemish_level(distances), seen.tolerance)
    departing = np.flatnonzero((sizes > level) & (counted | (mixed_share < RARELY_MIXED)))

    feet = _feet(points, distances, directions)
    error, misfit = _patch_errors(voxel_numbers(feet, PATCH), distances, directions, counted)
    return Residuals(
        fitness=1 - len(defects) / max(len(points) - strays, 1),
        strays=strays / len(points),
        mixed=float(mixed_share),
        error=error,
        misfit=misfit,
        defect=_largest_cluster(points[defects], seen.tolerance, seen.spacing),
        blemish=_largest_cluster(points[departing], level, seen.spacing),
        blemish_level=level,
        departing=seen.points[departing],
    )


def blemish_level(distances: Array) -> float:
    """The most that the sensor's error explains, to go by the median of the signed distances (N,)."""
    sample = np.sort(np.abs(distances[:: len(distances) // 500 + 1]))
    return max(BLEMISH_MEDIANS * float(sample[len(sample) // 2]), MIN_BLEMISH)


def _largest_cluster(points: Array, level: float, spacing: float) -> int:
    return int(voxel_counts(points, max(CLUSTER_LEVELS * level, CLUSTER_SPACINGS * spacing)).max(initial=0))


@kernel
def _feet(points: Array, distances: Array, directions: Array) -> Array:
    """On the model. Patches of the points themselves would cut their noise in two, and keep its bias."""
    feet = np.empty_like(points)
    for n in range(len(points)):
        for axis in range(3):
            feet[n, axis] = points[n, axis] - distances[n] * directions[n, axis]
    return feet


@kernel
def _patch_errors(patches: Array, distances: Array, directions: Array, counted: Array) -> tuple[float, float]:
    """The RMS of the offsets from the model, and of the mean offset of each point's patch (N,)."""
    count = patches.max() + 1 if len(patches) else 0
    sums, counts, squares = np.zeros((count, 3)), np.zeros(count), 0.0
    for n in range(len(patches)):
        if counted[n]:
            counts[patches[n]] += 1
            squares += distances[n] ** 2
            for axis in range(3):
                sums[patches[n], axis] += distances[n] * directions[n, axis]
    total, systematic = 0.0, 0.0
    for patch in range(count):
        if counts[patch]:
            total += counts[patch]
            systematic += (sums[patch, 0] ** 2 + sums[patch, 1] ** 2 + sums[patch, 2] ** 2) / counts[patch]
    return (np.sqrt(squares / total), np.sqrt(systematic / total)) if total else (1.0, 1.0)
