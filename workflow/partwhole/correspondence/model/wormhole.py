"""Which distances on a part can be trusted to be its whole's (Bracha et al., "Wormhole Loss")."""

import numpy as np
from scipy.spatial.distance import cdist

from partwhole.arrays import Array
from partwhole.jit import kernel

UNREACHED = 1e6  # longer than any path on a whole of area 1, yet finite, so that it can be divided


def wormhole_mask(distances: Array, to_boundary: Array, boundary: Array) -> Array:
    """Weights (N, N) from 0 to 1 for `distances` (N, N), given those (N, B) to the boundary's points (B, 3).

    A path on the whole that leaves the part crosses the boundary twice, and is no shorter than a straight
    line in between. The weight is 1 where no such path can be shorter than the part's own.
    """
    exits = _min_plus(_finite(to_boundary), _finite(cdist(boundary, boundary)))
    shortcuts = _min_plus(exits, _finite(to_boundary.T))
    return np.minimum(1, shortcuts / (distances + 1e-7))


def _finite(lengths: Array) -> Array:
    return np.ascontiguousarray(np.minimum(lengths, UNREACHED), np.float32)


@kernel
def _min_plus(a: Array, b: Array) -> Array:
    """The min-plus matrix product: the shortest way from row i through any k to column j."""
    result = np.full((len(a), b.shape[1]), UNREACHED, np.float32)
    for i in range(len(a)):
        least = result[i]
        for k in range(len(b)):
            step, row = a[i, k], b[k]
            for j in range(len(least)):
                total = step + row[j]
                least[j] = total if total < least[j] else least[j]
    return result
