"""How wrong a map is. Lengths are those of a whole of area 1."""

from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array

THRESHOLDS = np.linspace(0, 1, 101)


@dataclass(frozen=True)
class MatchedPair:
    """A part that was matched to a whole."""

    run: str
    mode: str
    kind: str  # of part
    whole: str
    part: str  # the shape that it was cut from
    number: int  # among that shape's parts, from 1
    missing: float  # the share of the whole's area that it lacks
    seconds: float
    found: Array  # (P,) the whole's vertex for each of the part's
    errors: Array  # (T,) from `geodesic_errors`


def geodesic_errors(distances: Array, of_whole: Array, of_part: Array, found: Array) -> Array:
    """For each of the part's landmarks, how far (T,) from its true place the map `found` (P,) puts it.

    `of_whole` (L, 2) and `of_part` (T, 2) are (landmark, vertex) pairs; the whole has every landmark, in
    order. `distances` (W, W) are the whole's.
    """
    return distances[of_whole[of_part[:, 0], 1], found[of_part[:, 1]]].astype(np.float32)


def correct_shares(errors: Array) -> Array:
    """PCK: the share (101,) of the errors that are at most each of THRESHOLDS."""
    return np.searchsorted(np.sort(errors), THRESHOLDS, side="right") / len(errors)
