"""The smallest sphere round a set of points."""

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.scalar import Vector, cross, distance, dot, minus, row
from partwhole.jit import helper, kernel

SLACK = 1 + 1e-9  # on the radius, so that rounding never puts a point of the sphere outside it


def enclosing_sphere(points: Array) -> tuple[Array, float]:
    """The centre (3,) and radius for points (N, 3), by Welzl's algorithm."""
    # A random order makes the expected time linear; the answer does not depend on it.
    centre, radius = _welzl(np.random.default_rng(0).permutation(points))
    return np.array(centre), radius


@kernel
def _welzl(points: Array) -> tuple[Vector, float]:
    """Each loop holds one more point on the sphere."""
    centre, radius = row(points, 0), 0.0
    for i in range(1, len(points)):
        a = row(points, i)
        if distance(a, centre) <= radius * SLACK:
            continue
        centre, radius = a, 0.0
        for j in range(i):
            b = row(points, j)
            if distance(b, centre) <= radius * SLACK:
                continue
            centre = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2
            radius = distance(a, centre)
            for k in range(j):
                c = row(points, k)
                if distance(c, centre) <= radius * SLACK:
                    continue
                normal = cross(minus(b, a), minus(c, a))
                centre = _equidistant(a, b, c, normal, 0.0)
                radius = distance(a, centre)
                for m in range(k):
                    d = row(points, m)
                    if distance(d, centre) > radius * SLACK:
                        centre = _equidistant(a, b, c, minus(d, a), distance(a, d) ** 2)
                        radius = distance(a, centre)
    return centre, radius


@helper
def _equidistant(a: Vector, b: Vector, c: Vector, w: Vector, ww: float) -> Vector:
    """The point x as far from b and c as from a, with 2 (x - a) . w = ww."""
    u, v = minus(b, a), minus(c, a)
    vw, wu, uv = cross(v, w), cross(w, u), cross(u, v)
    weights, scale = (dot(u, u), dot(v, v), ww), 1 / (2 * dot(u, vw))
    return (
        a[0] + scale * dot(weights, (vw[0], wu[0], uv[0])),
        a[1] + scale * dot(weights, (vw[1], wu[1], uv[1])),
        a[2] + scale * dot(weights, (vw[2], wu[2], uv[2])),
    )
