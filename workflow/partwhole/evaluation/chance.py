"""Rows for queries that a method could not answer."""

from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array
from partwhole.settings import Configured, setting


@dataclass(frozen=True)
class QueryFilter(Configured):
    """Which scans are worth showing to a method."""

    section = "scan"

    min_points: int = setting(32, minimum=1)


def rank_at_chance(distances: Array, answered: Array, rng: np.random.Generator) -> Array:
    """A copy of distances (Q, T) in which each row not `answered` (Q,) is a random ranking.

    Equal distances would not do: ties go to the first columns. The values span those of the other rows,
    so that fusion's scaling is hardly disturbed.
    """
    result = distances.copy()
    if not answered.all():
        low, high = np.quantile(distances[answered], [0.25, 0.75]) if answered.any() else (0, 1)
        values = np.linspace(low, high if high > low else low + 1, distances.shape[1])
        result[~answered] = rng.permuted(np.tile(values, ((~answered).sum(), 1)), axis=1)
    return result
