"""Normals of bare points."""

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.scalar import least_variance_axis
from partwhole.jit import vector_kernel


@vector_kernel
def estimate_normals(points: Array, neighbours: Array) -> Array:
    """Unit normals (M, 3), of either sign, at the first M points, from their neighbours (M, K)."""
    normals = np.empty((len(neighbours), 3))
    share = 1 / max(neighbours.shape[1], 1)
    for i in range(len(neighbours)):
        sx = sy = sz = xx = xy = xz = yy = yz = zz = 0.0
        for k in range(neighbours.shape[1]):
            j = np.uint32(neighbours[i, k])
            x, y, z = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1], points[j, 2] - points[i, 2]
            sx, sy, sz = sx + x, sy + y, sz + z
            xx, xy, xz, yy, yz, zz = xx + x * x, xy + x * y, xz + x * z, yy + y * y, yz + y * z, zz + z * z
        normals[i, 0], normals[i, 1], normals[i, 2] = least_variance_axis(
            xx - sx * sx * share,
            xy - sx * sy * share,
            xz - sx * sz * share,
            yy - sy * sy * share,
            yz - sy * sz * share,
            zz - sz * sz * share,
        )
    return normals
