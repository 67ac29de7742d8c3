"""Relative shape contexts (Belongie et al., 2002) of an outline."""

import math

import numpy as np
from scipy.spatial.distance import pdist

from partwhole.arrays import Array
from partwhole.geometry.images.outline import along, perimeter
from partwhole.geometry.scalar import fast_atan2
from partwhole.jit import kernel

POINTS = 100  # round an outline, as in the paper
RINGS, SECTORS = 5, 12  # Belongie's
BINS = RINGS * SECTORS


def shape_contexts_2d(contours: list[Array]) -> Array:
    """Counts (100, 60), uint8, round 100 points shared among the contours by length. Zero for none."""
    if not contours:
        return np.zeros((POINTS, BINS), np.uint8)
    travelled = np.cumsum([0, *map(perimeter, contours)])
    counts = np.diff(np.round(POINTS * travelled / travelled[-1]).astype(int))
    points, tangents = [], []
    for contour, count in zip(contours, counts):
        if count:
            shares, step = np.arange(count) / count, 1 / max(count, 4)
            behind, here, ahead = along(contour, shares + np.array([[-step], [0], [step]]))
            points.append(here)
            tangents.append(ahead - behind)
    places, histograms = np.concatenate(points), np.zeros((POINTS, BINS), np.uint8)
    mean_distance = pdist(np.column_stack([places.real, places.imag])).mean()
    _count(places, np.concatenate(tangents), float(mean_distance or 1), histograms)
    return histograms


def mirrored(contexts: Array) -> Array:
    """The contexts (100, 60) of the mirror image, whose outline also runs the other way."""
    reflected = (SECTORS // 2 - np.arange(SECTORS)) % SECTORS
    return contexts.reshape(POINTS, RINGS, SECTORS)[:, :, reflected].reshape(POINTS, BINS)


@kernel
def _count(points: Array, tangents: Array, mean_distance: float, counts: Array) -> None:
    """Rings end at 1/8, 1/4, 1/2, 1 and 2 times the mean distance; angles are measured from the tangent."""
    for i in range(POINTS):
        for j in range(POINTS):
            offset = points[j] - points[i]
            far = math.sqrt(offset.real**2 + offset.imag**2) / mean_distance
            if i != j and far <= 2:
                turned = offset * tangents[i].conjugate()
                # Sectors are centred on the tangent, or rounding would scatter every straight edge's points.
                sector = int(fast_atan2(turned.imag, turned.real) * SECTORS / (2 * math.pi) + SECTORS + 0.5)
                ring = (far > 1 / 8) + (far > 1 / 4) + (far > 1 / 2) + (far > 1)
                counts[i, ring * SECTORS + sector % SECTORS] += 1
